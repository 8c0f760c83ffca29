#pragma once

#include "amr/multigrid/multigrid.hpp"
#include "solvers/projection/fluid_bodies.hpp"

namespace squall {

/// Makes the velocity across the faces free of divergence. All calls are collective.
class Projector {
 public:
  /// Of the state that a projection leaves, in the frame's units.
  struct Sight {
    double signal = 0;  ///< the largest sum over the axes of speed over spacing, sides included
    double top_speed = 0;
    double divergence = 0;      ///< the largest, times the spacing
    double change = 0;          ///< the RMS of the velocity's, from the current state
    double eddy_diffusion = 0;  ///< bounds the eigenvalues of the eddies' diffusion
  };

  Projector(const FlowCase& flow, const FluidFrame& frame, FluidModel& model, Grid& grid,
            Multigrid& multigrid, FluidBodies& bodies);

  /// Gets the sides ready for a projection at that time. Throws `SettingError` if one is not
  /// finite, or if more enters a closed domain than leaves it. Returns whether anything crosses
  /// them.
  bool balance(double time, double speed);

  /// Finds the potential in `pool`, from the guess there, until the divergence times the spacing is
  /// at most `tolerance`.
  void solve(Pool pool, double time, const Projection& projection, double tolerance);
  /// Makes the trial state from the spare one and its potential.
  Sight correct(double time, CorrectionJob job);
  void find_face_velocities(Pool pool, double time, const FaceVelocities& faces);

  /// Throws the error of a projection that failed, with its likely cause.
  [[noreturn]] void give_up(double time, const std::string& reason) const;

  [[nodiscard]] std::int64_t cycles() const { return cycles_; }

 private:
  void join_levels(const FluidJob& job, Ghosts ghosts, int count, double lag = 0) const;
  void find_eddies(double time, const TallyView& tally);

  const FlowCase& flow_;
  const FluidFrame& frame_;
  FluidModel& model_;
  Grid& grid_;
  Multigrid& multigrid_;
  FluidBodies& bodies_;
  int conditions_;
  int weights_ = -1;
  FieldAlgebra algebra_{grid_};
  Tally tally_{grid_.device()};
  int balanced_edition_ = -1;
  bool is_crossed_ = false;
  std::int64_t cycles_ = 0;
};

}  // namespace squall
