#pragma once

#include <functional>

#include "amr/grid.hpp"
#include "solvers/projection/fluid_sides.hpp"

namespace squall {

struct FluidKernels {
  MomentumKernels momentum;
  PressureKernels pressure;
  CarriedKernels carried;
  FluidFormulaKernels formulas;
};

/// One visit to every patch, with its halos filled.
struct Pass {
  Pool from;
  Pool to;
  double time;
  /// Gets the job and the number of patches from its first.
  std::function<void(const FluidJob&, int)> work;

  Ghosts ghosts = Ghosts::state;
  bool reads_corners = false;
  Projection projection{};
  double speed_unit = 1;
  TallyView tally{};
  /// The variables whose fluxes the work records, and how long it lets them flow.
  int first_conserved = 0;
  int conserved = 0;
  double dt = 0;
};

/// The projection method's kernels, as the mesh calls them.
class FluidModel final : public Model {
 public:
  FluidModel(const FlowCase& flow, const FluidFrame& frame, Device& device);

  [[nodiscard]] const FluidKernels& kernels() const { return kernels_; }
  [[nodiscard]] const FluidSides& sides() const { return sides_; }
  [[nodiscard]] FluidJob job(const MeshView& mesh, int first_patch = 0) const;
  [[nodiscard]] SideJob side_job(const MeshView& mesh) const;

  void set_walls(const FluidWalls& walls) { walls_ = walls; }
  /// See `SideJob`.
  void set_imbalance(double imbalance) { imbalance_ = imbalance; }
  /// What tagging measures vorticity against.
  void set_top_speed(double speed) { top_speed_ = speed; }

  /// Collective.
  void run(Grid& grid, const Pass& pass);

  void transfer(const TransferJob& job, int count) override;
  void fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) override;
  void update(const MeshView& mesh, int first, int count) override;
  void correct(const MeshView& mesh, const int* patches, int count) override;
  void tag(const MeshView& mesh, double horizon, Demand* demands, int count) override;

 private:
  const FlowCase& flow_;
  const FluidFrame& frame_;
  Point aspect_ = frame_.aspect();
  FluidKernels kernels_;
  FluidSides sides_;
  FluidWalls walls_;
  double imbalance_ = 0;
  double top_speed_ = 0;
  const Pass* pass_ = nullptr;  // null when outputs or a regrid fill the halos
};

}  // namespace squall
