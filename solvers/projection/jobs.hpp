// The arguments of the projection method's kernels. Lengths are in units of the coarsest spacing
// along x, and so are times and viscosities; speeds are the user's. Pressures are over the density.
#pragma once

#include <array>

#include "amr/exec/target.hpp"
#include "amr/expression/machine.hpp"
#include "amr/fields/cell_field.hpp"
#include "amr/model.hpp"
#include "amr/multigrid/weights.hpp"
#include "amr/probe/tally_view.hpp"

namespace squall {

/// What a cell stores after its velocity.
struct FluidVariables {
  int dimension;
  bool has_eddies;
  int scalars;

  /// Half a step behind the velocity.
  [[nodiscard]] SQUALL_SHARED constexpr int pressure() const { return dimension; }
  /// The pressure extrapolated to the velocity's time.
  [[nodiscard]] SQUALL_SHARED constexpr int latest_pressure() const { return dimension + 1; }
  /// Takes that one's place during a projection, which takes its gradient off the velocity.
  [[nodiscard]] SQUALL_SHARED constexpr int potential() const { return dimension + 1; }
  [[nodiscard]] SQUALL_SHARED constexpr int eddy_viscosity() const { return dimension + 2; }
  [[nodiscard]] SQUALL_SHARED constexpr int scalar(int number) const {
    return dimension + (has_eddies ? 3 : 2) + number;
  }
  [[nodiscard]] SQUALL_SHARED constexpr int count() const { return scalar(scalars); }
};

/// Bodies. The two sets of weights share their numbers, which tell cut and solid patches too.
struct FluidWalls {
  /// Marks a cell whose centre is in a wall. It has no link, so any sink keeps it at rest.
  static constexpr double pinning_sink = 1.0 / 1024;

  WeightBlocks flow;
  WeightBlocks friction;
  /// By number, for each cell: 1 where the usual stencil holds, or else 0.
  void* regular = nullptr;
};

/// An item is a patch from `first_patch` on, unless said otherwise.
struct FluidJob {
  MeshView mesh;
  FluidVariables variables;
  Point aspect;  ///< the spacing along x over that along each axis
  int first_patch;
  FluidWalls walls;
};

/// What a projection tallies. The first is a sum, and the rest maxima.
enum class Seen { velocity_change, signal, squared_speed, divergence, eddy_diffusion, entries };

/// A projection finds the potential `lag` p + `dt` (the change in p). The part with the old
/// pressure p swaps its gradient between cells for that across faces, which prevents a checkerboard
/// (Rhie and Chow 1983).
struct Projection {
  double lag = 0;
  double dt = 0;
  /// The times, in the user's units, of the old pressure and of the new.
  double old_time = 0;
  double new_time = 0;
  bool has_old_pressure = true;
};

/// Which ghosts a pass over the mesh needs.
enum class Ghosts {
  state,       ///< those of the fields themselves
  carried,     ///< the same, but with what the flow brings in where a side holds the pressure
  divergence,  ///< a normal velocity that gives the potential's equation its right side
  projected    ///< one that gives the projected velocity, with the potential's gradient
};

struct FluidSide {
  /// The kinds. `moving` prescribes the whole velocity, even if that is 0.
  static constexpr double moving = 0;
  static constexpr double slip = 1;
  /// These two hold the pressure. What enters through an `outlet` comes from rest, but for the
  /// side's velocity along it; otherwise it would bring energy in without limit. An `opening` lets
  /// a developed flow in as it is.
  static constexpr double outlet = 2;
  static constexpr double opening = 3;
  /// The kind, the velocity, and the pressure.
  using Values = std::array<double, 5>;

  bool is_constant;
  Values constants;
  Code code;
  const Code* scalars;
};

struct SideJob : FluidJob {
  std::array<FluidSide, 6> sides;
  /// Takes this part off what leaves a closed domain and adds it to what enters, so they balance.
  double imbalance;
  double viscosity;
};

/// An item is a region.
struct GhostJob : SideJob {
  const OuterRegion* regions;
  Ghosts ghosts;
  bool fills_corners;
  Projection projection;
  double speed_unit;
  TallyView tally;  ///< gets the speeds of the sides, for `projected`
};

/// Adds a component's values on the sides to the right side of its Helmholtz equation, after
/// weighing that by the mass; or, if that
/// is null, tallies the volume that crosses them.
struct SideSumJob : SideJob {
  /// The first two have an entry for each side. The next bounds the error of the midpoint rule, and
  /// the last is of the sides that hold the pressure. The first maximum is of any component.
  enum Entry { leaving = 0, passing = 6, uncertainty = 12, open_area, entries };

  int component;
  CellField right;
  TallyView tally;
};

/// By axis. Fields that are null count as 0.
using VectorField = std::array<CellField, 3>;

/// next = base + dt (the rate of change of now), for the velocity.
struct StageJob : FluidJob {
  const void* base;
  double dt;
  double viscosity;  ///< that the stage applies itself
  double molecular_viscosity;
  double whole_dt;
  double lag;
  Point uniform_force;
  VectorField force;
  VectorField rough_force;  ///< what `force` lacks of the formula's values
  VectorField friction;
  double friction_weight;
  /// The last stage adds the terms with `lag`, and guesses the potential from the base's pressures.
  bool is_last;
  double guess_weight;
};

/// Sets the ghosts beyond faces to coarser patches, for a pass that needs `ghosts`. A stage's pass
/// also records its fluxes on the faces between levels.
struct SeamJob : StageJob {
  Ghosts ghosts;
  bool records;
};

/// Evaluates one component of a force.
struct ForceJob : SideJob {
  Code code;
  double time;
  int axis;
  CellField force;
  CellField rough_force;
};

struct DivergenceJob : FluidJob {
  CellField result;
};

/// Takes the potential's gradient off the velocity, and updates the pressures if `dt` is not 0.
struct CorrectionJob : FluidJob {
  Projection projection;
  const void* base;
  VectorField rough_force;
  double viscosity;
  double extrapolation;  ///< of the pressure's change, to the velocity's time
  double speed_unit;
  TallyView tally;
};

struct EddyJob : FluidJob {
  double mixing_length;  ///< on the coarsest level
  TallyView tally;
};

/// The velocities across the faces of a patch's cells, by axis.
struct FaceVelocities {
  static constexpr int pitch = patch_edge + 1;
  static SQUALL_SHARED constexpr int stride(int axis) {
    return (axis > 0 ? pitch : 1) * (axis > 1 ? pitch : 1) * (axis > 2 ? pitch : 1);
  }

  void* data;
};

struct FaceVelocityJob : FluidJob {
  FaceVelocities faces;
};

/// next = base_weight base + (1 - base_weight) (now + dt (its rate of change)), for a scalar.
struct ScalarJob : FluidJob {
  FaceVelocities faces;
  int variable;
  const void* base;
  double base_weight;
  double dt;
};

/// Corrects `count` variables from `first` by the finer side's fluxes. An item is a listed patch.
struct RefluxJob : FluidJob {
  const int* patches;
  int first;
  int count;
  double dt;
};

/// Tags by vorticity if `variable` is negative.
struct FluidTagJob : FluidJob {
  int variable;
  double weight;  ///< 1 over the threshold, and for vorticity over the top speed too
  double horizon;
  Demand* demands;
};

struct MomentumKernels {
  Launch<StageJob> stage;
  Launch<SeamJob> seams;
};

struct PressureKernels {
  Launch<DivergenceJob> divergence;
  Launch<CorrectionJob> correction;
  Launch<FaceVelocityJob> face_velocities;
};

struct CarriedKernels {
  Launch<ScalarJob> scalar;
  Launch<ScalarJob> scalar_seams;
  Launch<EddyJob> eddies;
  Launch<FluidTagJob> tag;
  Launch<TransferJob> transfer;
  Launch<RefluxJob> reflux;
};

struct FluidFormulaKernels {
  Launch<GhostJob> ghosts;
  Launch<SideSumJob> side_sums;
  Launch<ForceJob> force;
};

struct FluidChoice {
  int dimension;
  Precision precision;
  bool has_eddies;
};

template <Target>
MomentumKernels momentum_kernels(const FluidChoice& choice);
template <Target>
PressureKernels pressure_kernels(const FluidChoice& choice);
template <Target>
CarriedKernels carried_kernels(const FluidChoice& choice);
template <Target>
FluidFormulaKernels fluid_formula_kernels(const FluidChoice& choice);

}  // namespace squall
