// The arguments of the kernels for cells near a body. Each follows the kernel that takes the same
// job for all cells, and replaces its results there.
#pragma once

#include "amr/bodies/cut_view.hpp"
#include "solvers/projection/jobs.hpp"

namespace squall {

/// An item is a plane of a listed patch.
template <class Job>
struct NearWall : Job {
  CutView cuts;
  const int* patches;
  bool sticks;  ///< whether the fluid has any viscosity
  /// By number, face and cell: what crosses a face beyond its open part times its cells' mean.
  void* shear_fluxes;
};

/// Fills `walls` for the listed patches, which are all of one kind; an item is one of them. It
/// clears a solid patch in every pool, and no other kernel writes that again.
struct WeighJob : FluidJob {
  CutView cuts;
  const int* patches;
  PatchKind kind;
  bool sticks;
  std::array<void*, 3> pools;
};

/// An item is a wall cell. Its results are the pressure, then the velocity's normal derivative.
struct LoadJob : FluidJob {
  static constexpr int results_per_cell = 4;

  CutView cuts;
  const WallCell* cells;
  double* results;
};

struct WallKernels {
  Launch<WeighJob> weigh;
  Launch<NearWall<FluidJob>> shear_fluxes;
  Launch<NearWall<StageJob>> stage;
  Launch<NearWall<DivergenceJob>> divergence;
  Launch<NearWall<CorrectionJob>> correction;
  Launch<NearWall<ScalarJob>> scalar;
  Launch<LoadJob> loads;
};

template <Target>
WallKernels wall_kernels(const FluidChoice& choice);

}  // namespace squall
