#pragma once

#include <optional>

#include "amr/probe/tally.hpp"
#include "solvers/gravity/open_sides.hpp"

namespace squall {

/// The gas's own gravity. Within a step of the coarsest level, the potential is extrapolated in
/// time. After it, one solve gives the true potential, and a last kick makes up the difference.
class SelfGravity {
 public:
  /// Throws `SettingError` for sides that it cannot serve.
  SelfGravity(const FlowCase& flow, Grid& grid);

  /// The units that density and speed are stored in. Comes before all below.
  void set_units(double density, double speed);

  // For the gas's `Model`, in place of its own transfers and after its own outer regions.
  void transfer(const TransferJob& job, int count) const { potential_.transfer(job, count); }
  void fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) const;

  // For a batch of patches, before the gas has moved and after.
  void forecast(const MeshView& mesh, int first, int count, const WorkBlocks& changes,
                bool adds) const;
  void kick(const MeshView& mesh, int first, int count, const WorkBlocks& mass_fluxes) const;

  // The rest is collective. Accelerations are the largest, summed over the axes as signal speeds
  // are. Solves may throw `RunError`.

  /// Solves for the current state, on a mesh that is new.
  void settle();
  /// Of the current state.
  double acceleration(double time);

  void start_step();
  /// Completes the trial state, and returns its acceleration.
  double finish_step(double end_time, double dt);

 private:
  [[nodiscard]] GravityJob job(const MeshView& mesh) const { return {mesh, speed_unit_, beyond_}; }
  [[nodiscard]] PullJob pull_job(const MeshView& mesh, int first) const;
  /// From the current state to the one in `pool`.
  [[nodiscard]] GravityJob step_job(Pool pool) const;
  [[nodiscard]] int items(int patches) const;
  /// For the state in `pool`, which is `dt` after the current one. Returns the mass.
  double solve(Pool pool, double dt);
  /// Returns what the step's `KickJob`s have tallied.
  std::vector<Tally::Result> correct(Pool pool, double time, double dt);
  [[nodiscard]] double acceleration_in(const std::vector<Tally::Result>& kicks) const;

  Grid& grid_;
  double constant_;
  double length_unit_;  ///< of the Poisson equation, to keep it within single precision
  Surroundings beyond_;
  PullKernels pull_{};
  PotentialKernels potential_{};
  Multigrid multigrid_;
  int conditions_;
  std::optional<OpenSides> open_sides_;
  double coupling_ = 0;  ///< 4 pi G, in these units
  double speed_unit_ = 1;
  Tally tally_;
  Tally kicks_;
  TallyView kicks_view_{};
};

}  // namespace squall
