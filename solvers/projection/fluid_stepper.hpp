#pragma once

#include <cstdint>

#include "solvers/projection/drivers.hpp"
#include "solvers/projection/fractional_step.hpp"
#include "solvers/solver.hpp"

namespace squall {

/// All that a state carries besides its cells.
struct FluidMoment : Progress {
  Projector::Sight sight;
  double signal_growth = 0;  ///< in the last step, per unit time
  /// The largest so far. At first it may be the speed that the forces and pressures could cause.
  double peak_speed = 0;
  double divergence = 0;  ///< times the spacing, over the top speed
  /// These are the largest so far, and the residual is relative to them.
  double velocity_rate = 0;
  double scalar_rate = 0;
  Drivers::Sizes driver_sizes{};
  std::int64_t redone_steps = 0;
  std::int64_t cycles = 0;

  /// The top speed, unless the flow has nearly died away.
  [[nodiscard]] double speed() const { return std::max(sight.top_speed, 1e-4 * peak_speed); }
};

/// Sizes steps, and takes them from the current state to the trial state. All calls are collective.
class FluidStepper {
 public:
  FluidStepper(const FlowCase& flow, const FluidFrame& frame, FluidModel& model, Grid& grid,
               FluidBodies& bodies);

  /// Projects the current state, whose top speed is given, and makes the result the current state.
  FluidMoment begin(double top_speed);
  /// Completes the first state with its pressure.
  void find_pressure(FluidMoment& first);
  /// Like `begin`, for a state that has come to a new mesh.
  void settle(FluidMoment& now);

  /// At the chosen CFL number.
  [[nodiscard]] double advective_step(const FluidMoment& now) const;
  /// Throws `RunError` if no step is short enough.
  FluidMoment step(const FluidMoment& now);

 private:
  [[nodiscard]] double step_at(double signal, double growth) const;
  double plan(const FluidMoment& now, Drivers::Sizes& sizes);
  Projector::Sight attempt(const FluidMoment& now, double dt);
  void blame_scalar(double time);
  void take_in(FluidMoment& moment, const Projector::Sight& sight);
  void find_residual(FluidMoment& next);

  const FlowCase& flow_;
  const FluidFrame& frame_;
  Grid& grid_;
  const FluidSides& sides_;
  Probe probe_;
  FractionalStep fractional_;
  Drivers drivers_{flow_, frame_};
};

}  // namespace squall
