// The arguments of self-gravity's kernels. A cell stores density, momentum and energy first, and
// the potential and its rate of change last. Those two are set when all levels meet, and give the
// potential at every moment until they meet again.
#pragma once

#include "amr/exec/target.hpp"
#include "amr/probe/tally_view.hpp"
#include "amr/transfer_job.hpp"
#include "amr/work_blocks.hpp"
#include "solvers/gravity/surroundings.hpp"

namespace squall {

inline constexpr int gravity_variables = 2;

/// An item is a part of a patch, unless a job says otherwise.
struct GravityJob {
  MeshView mesh;
  double speed_unit;  ///< the potential is stored in units of its square
  Surroundings beyond;

  [[nodiscard]] SQUALL_SHARED int potential() const { return mesh.variables - gravity_variables; }
  static SQUALL_SHARED constexpr int items_per_patch(int dimension) {
    return dimension == 3 ? 4 : 1;
  }
};

/// An item is a region.
struct OuterPotentialJob : GravityJob {
  const OuterRegion* regions;
};

/// Gravity in a step of the patches from `first_patch` on, which starts `since` all levels met.
struct PullJob : GravityJob {
  int first_patch;
  double since;
};

/// An item is a plane of a patch in a batch, with one layer around it.
struct ForecastJob : PullJob {
  WorkBlocks changes;
  bool adds;  ///< else the blocks hold nothing yet
};

struct KickJob : PullJob {
  /// Sums: the momentum given along each axis. Maximum, after a `correct`: the acceleration.
  TallyView tally;
  WorkBlocks mass_fluxes;  ///< through each cell's lower faces; a `correct` has none
};

/// The jobs below follow a step of length `dt` from the levels' `now` to their `next`.
struct SurveyJob : GravityJob {
  double dt;
  TallyView tally;  ///< the sum of the mass
};

struct RightSideJob : GravityJob {
  double coupling;  ///< 4 pi G in the stored units
  double background;
  void* right_side;
  int slot_stride;
  /// Maxima, each times the spacing: the density's excess over the background, and its change.
  TallyView tally;
};

struct ConcludeJob : GravityJob {
  double dt;
  Point recoil;  ///< a velocity for all the gas
};

struct PullKernels {
  /// What half a step adds to the velocity.
  Launch<ForecastJob> forecast;
  /// Adds the step's momentum and energy.
  Launch<KickJob> kick;
  /// Kicks for half the time `since`, by what the potential differs from the expected one.
  Launch<KickJob> correct;
  /// Adds the recoil, and sets the potential's rate.
  Launch<ConcludeJob> conclude;
};

struct PotentialKernels {
  Launch<TransferJob> transfer;
  Launch<OuterPotentialJob> fill_outer;
  /// If `dt` is not 0, it also puts the expected potential in both variables.
  Launch<SurveyJob> survey;
  Launch<RightSideJob> right_side;
};

template <Target>
PullKernels pull_kernels(int dimension, Precision precision);
template <Target>
PotentialKernels potential_kernels(int dimension, Precision precision);

}  // namespace squall
