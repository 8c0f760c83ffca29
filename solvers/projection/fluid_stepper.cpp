#include "solvers/projection/fluid_stepper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amr/errors.hpp"
#include "amr/exec/epsilon.hpp"
#include "solvers/formulas.hpp"

namespace squall {
namespace {

/// The pressure of one step is the next one's guess, which a much longer step would spoil.
constexpr double fastest_growth = 1.5;
/// A step is redone if it ends with this many times the chosen CFL number. Scalars bear no more.
constexpr double cfl_overshoot = 1.35;
constexpr int most_attempts = 40;

FractionalStep::Plan plan_from(const FluidMoment& now, double dt) {
  return {now.time, dt, now.dt, now.speed(), now.sight.eddy_diffusion};
}

}  // namespace

FluidStepper::FluidStepper(const FlowCase& flow, const FluidFrame& frame, FluidModel& model,
                           Grid& grid, FluidBodies& bodies)
    : flow_(flow),
      frame_(frame),
      grid_(grid),
      sides_(model.sides()),
      probe_(grid, bodies.cut_mesh()),
      fractional_(flow, frame, model, grid, bodies) {}

void FluidStepper::take_in(FluidMoment& moment, const Projector::Sight& sight) {
  const double speed = std::max(moment.speed(), sight.top_speed);
  moment.divergence = speed > 0 ? sight.divergence / speed : 0;
  // The multigrid also stops at round-off, which a potential that has run away makes large.
  if (moment.divergence > 100 * std::max(flow_.scheme.tolerance, 1e-9)) {
    fractional_.projector().give_up(
        moment.time, fmt::format("a divergence of {:.2g} is left, where solver.tolerance is {:g}",
                                 moment.divergence, flow_.scheme.tolerance));
  }
  moment.sight = sight;
  moment.peak_speed = std::max(moment.peak_speed, sight.top_speed);
  moment.cells = grid_.cells();
}

void FluidStepper::settle(FluidMoment& now) {
  take_in(now, fractional_.project(plan_from(now, 0)));
  grid_.accept_trial();
}

FluidMoment FluidStepper::begin(double top_speed) {
  FluidMoment first;
  first.sight.top_speed = top_speed;
  // Cells keep a part of the divergence that their faces lose, and the first step's pressure would
  // have to remove it.
  settle(first);
  settle(first);
  return first;
}

void FluidStepper::find_pressure(FluidMoment& first) {
  const double force = fractional_.forces().limits(0, first.speed()).largest;
  first.peak_speed = std::max(first.peak_speed, std::sqrt(force));
  Drivers::Sizes sizes{};
  const double dt = drivers_.resolving_step(0, advective_step(first), sizes);
  // An inflow that starts from nothing must have a way out too.
  if (sides_.have_inflow() && sides_.vary_in_time()) {
    for (int doubling = 0; doubling < 24; ++doubling) {
      if (fractional_.projector().balance(std::ldexp(dt, doubling), first.speed())) break;
    }
  }
  const bool is_exact = flow_.scheme.precision == Precision::double_precision;
  fractional_.find_pressure(plan_from(first, (is_exact ? 1e-3 : 0.25) * dt));
  if (first.sight.signal == 0) {
    probe_.show(Pool::current, 0);
    const Expression pressure = Expression::stored(frame_.variables().pressure());
    first.peak_speed = std::max(
        first.peak_speed,
        std::sqrt(probe_.reduce({Expression::apply(Operation::abs, {pressure})})[0].maximum));
  }
  const double first_dt = plan(first, sizes);
  fractional_.fit_pressure(plan_from(first, first_dt),
                           cfl_overshoot * flow_.scheme.cfl * frame_.length() / first_dt);
}

// The step at whose end a signal that grows steadily has the chosen CFL number.
double FluidStepper::step_at(double signal, double growth) const {
  const double distance = flow_.scheme.cfl * frame_.length();
  return 2 * distance /
         (signal + std::sqrt(signal * signal + 4 * std::max(growth, 0.0) * distance));
}

double FluidStepper::advective_step(const FluidMoment& now) const {
  const double refinement = 1 << grid_.finest_level();
  double signal = std::max(now.sight.signal, refinement * now.speed() * 1e-4);
  if (now.sight.top_speed < now.speed())
    signal = std::max(signal, refinement * (now.steps > 0 ? now.speed() : now.peak_speed));
  // Nothing moves or pushes, so no time scale matters yet.
  if (signal == 0)
    signal =
        refinement * (frame_.viscosity() > 0 ? frame_.viscosity() : 1) * (now.steps > 0 ? 1e-4 : 1);
  return std::min(step_at(signal, now.signal_growth), flow_.scheme.max_dt);
}

double FluidStepper::plan(const FluidMoment& now, Drivers::Sizes& sizes) {
  const double length = frame_.length();
  double dt = advective_step(now);
  if (now.sight.eddy_diffusion > 0)
    dt = std::min(dt, 0.5 * length * (frame_.viscosity() > 0 ? 2 : 3) / now.sight.eddy_diffusion);
  if (fractional_.forces().read_state()) {
    const Forces::Limits limits = fractional_.forces().limits(now.time, now.speed());
    // Buoyancy makes waves, whose frequency is at most the root of its jump over the spacing.
    dt = std::min({dt, 0.5 * length / std::sqrt(std::ldexp(limits.variation, grid_.finest_level())),
                   0.25 * length / limits.relaxation});
  }
  if (now.steps > 0) dt = std::min(dt, fastest_growth * now.dt);
  return drivers_.resolving_step(now.time, dt, sizes);
}

void FluidStepper::find_residual(FluidMoment& next) {
  const double epsilon = epsilon_of(flow_.scheme.precision);
  const double rate = next.sight.change > epsilon * next.speed() ? next.sight.change / next.dt : 0;
  next.velocity_rate = std::max(next.velocity_rate, rate);
  next.residual = rate > 0 ? rate / next.velocity_rate : 0;
  // No flow is steady that has yet to start, or whose drivers have yet to change.
  next.residual = std::max(*next.residual, drivers_.coming_change(next.time, next.driver_sizes));
  if (next.velocity_rate == 0 && (sides_.vary_in_time() || !drivers_.empty())) next.residual = 1;
  if (frame_.variables().scalars == 0) return;
  // The divergence that is left stirs even a uniform scalar.
  const auto [size, change] = fractional_.scalar_size_and_change();
  if (!std::isfinite(size)) blame_scalar(next.time);
  if (change <= std::max(epsilon, 0.01 * flow_.scheme.tolerance) * size) return;
  next.scalar_rate = std::max(next.scalar_rate, change / next.dt);
  next.residual = std::max(*next.residual, change / next.dt / next.scalar_rate);
}

Projector::Sight FluidStepper::attempt(const FluidMoment& now, double dt) {
  try {
    return fractional_.advance(plan_from(now, dt));
  } catch (const std::runtime_error&) {
    probe_.show(Pool::current, now.time + 0.5 * dt);
    try {
      check_sources(flow_, frame_.state(frame_.variables().pressure()), probe_);
    } catch (const SettingError& cause) {
      throw SettingError(cause.key(), fmt::format("at t = {:g} {}", probe_.time(), cause.what()));
    }
    throw;
  }
}

void FluidStepper::blame_scalar(double time) {
  probe_.show(Pool::trial, time);
  for (int number = 0; number < frame_.variables().scalars; ++number) {
    if (const auto place =
            probe_.find(1 - is_finite(Expression::stored(frame_.variables().scalar(number))))) {
      throw SettingError("boundary",
                         fmt::format("at t = {:g} a value of {} that is not a finite number came "
                                     "in near {}; make it finite on every side",
                                     time, flow_.scalar_names[number], *place));
    }
  }
}

FluidMoment FluidStepper::step(const FluidMoment& now) {
  FluidMoment next = now;
  next.dt = plan(now, next.driver_sizes);
  for (int tries = 0; tries < most_attempts && now.time + next.dt > now.time; ++tries) {
    const std::int64_t cycles = fractional_.projector().cycles();
    const Projector::Sight sight = attempt(now, next.dt);
    next.signal_growth = (sight.signal - now.sight.signal) / next.dt;
    if (sight.signal * next.dt > cfl_overshoot * flow_.scheme.cfl * frame_.length()) {
      next.dt = std::min(step_at(now.sight.signal, next.signal_growth), next.dt / cfl_overshoot);
      ++next.redone_steps;
      continue;
    }
    take_in(next, sight);
    ++next.steps;
    next.time += next.dt;
    next.cell_updates += next.cells;
    next.cycles += fractional_.projector().cycles() - cycles;
    find_residual(next);
    return next;
  }
  throw RunError(fmt::format(
      "at t = {:g} the speed grows without bound: it was {:g}, and no time step is short enough",
      now.time, now.sight.top_speed));
}

}  // namespace squall
