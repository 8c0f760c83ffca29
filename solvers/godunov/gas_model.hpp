#pragma once

#include <optional>
#include <vector>

#include "amr/exec/buffer.hpp"
#include "amr/model.hpp"
#include "solvers/godunov/jobs.hpp"
#include "solvers/godunov/units.hpp"

namespace squall {

/// In the user's units.
struct GasTotals {
  std::vector<double> conserved;
  double kinetic_energy;
  double min_density;
  double min_pressure;
  double top_speed;
};

/// What the kernels have seen since `start_watch`.
struct Sighting {
  double signal_speed;             ///< the largest on any rank: see `StepReport`
  bool failed;                     ///< on any rank
  std::optional<Failure> failure;  ///< the earliest, on the ranks that saw one as early as any
};

/// Launches the kernels of a shock-capturing scheme.
class GasModel final : public Model {
 public:
  GasModel(const FlowCase& flow, Device& device, const Communicator& communicator);

  [[nodiscard]] const Units& units() const { return units_; }
  /// Comes before any launch.
  void set_units(const Units& units);

  void start_watch();
  /// These two are collective.
  Sighting finish_watch();
  GasTotals totals(const MeshView& mesh, int patches);

  void transfer(const TransferJob& job, int count) override;
  void fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) override;
  void update(const MeshView& mesh, int first, int count) override;
  void correct(const MeshView& mesh, const int* patches, int count) override;
  void tag(const MeshView& mesh, double horizon, Demand* demands, int count) override;

 private:
  [[nodiscard]] GasJob job(const MeshView& mesh) const;
  [[nodiscard]] int piece_bits(int patches) const;

  const FlowCase& flow_;
  Device& device_;
  Communicator communicator_;
  SupportKernels kernels_;
  Launch<UpdateJob> update_;
  Units units_;
  Buffer<StepReport> report_;
  Tally tally_;
  std::vector<Buffer<Instruction>> side_programs_;
  std::array<SideCondition, 6> sides_{};
};

}  // namespace squall
