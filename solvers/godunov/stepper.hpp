#pragma once

#include <cstdint>

#include "amr/probe/probe.hpp"
#include "amr/subcycling.hpp"
#include "solvers/godunov/gas_model.hpp"

namespace squall {

/// One way to take a step of the coarsest level.
struct StepPlan {
  double dt;
  bool subcycle;
  Caution caution = Caution::none;
};

/// What a state asks of the step that starts from it.
struct StepLimits {
  double signal_speed = 0;
  double stiffness = 0;  ///< of the sources
  double acceleration =
      0;  ///< by the gas's own gravity: the most that the signal speed can grow by
};

struct Attempt {
  StepPlan plan;
  Sighting sighting;
  StepLimits limits;
};

/// Sizes steps, takes them from the current state to the trial state, and redoes those that go
/// wrong. Calls that are not const are collective.
class Stepper {
 public:
  /// It turns `probe` to whichever state it must look at.
  Stepper(const FlowCase& flow, Integrator integrator, GasModel& model, Grid& grid, Probe& probe);

  /// Of the current state. Throws `SettingError` if it is not physical.
  StepLimits initial_limits();
  /// Takes the place of `initial_limits` for a state that was restored.
  void resume(std::int64_t redone_steps, std::int64_t first_order_steps);

  [[nodiscard]] Schedule schedule(bool subcycle) const { return {grid_.finest_level(), subcycle}; }
  [[nodiscard]] StepPlan plan(const StepLimits& limits) const;

  Attempt attempt(double time, const StepPlan& plan);
  [[nodiscard]] bool is_sound(const Attempt& attempt) const;
  /// Attempts ever safer steps until one is sound. Throws `RunError` if none is.
  Attempt take_step(double time, StepPlan plan);
  [[noreturn]] void give_up(double time, const Attempt& attempt);

  [[nodiscard]] std::int64_t redone_steps() const { return redone_steps_; }
  [[nodiscard]] std::int64_t first_order_steps() const { return first_order_steps_; }

 private:
  /// The step at which the CFL number is the chosen one and the sources are resolved.
  [[nodiscard]] double step_for(const StepLimits& limits, bool subcycle) const;
  [[nodiscard]] bool substeps_pay(const StepLimits& limits) const;
  [[nodiscard]] bool is_short_enough(const Attempt& attempt) const;
  [[nodiscard]] StepPlan safer(const Attempt& attempt) const;
  double stiffness(Pool pool, double time);

  const FlowCase& flow_;
  double cfl_limit_;
  GasModel& model_;
  Grid& grid_;
  Probe& probe_;
  bool sides_vary_ = sides_vary_in_time(flow_);
  Expression stiffness_;
  std::int64_t redone_steps_ = 0;
  std::int64_t first_order_steps_ = 0;
};

}  // namespace squall
