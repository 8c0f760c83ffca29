#include "solvers/projection/drivers.hpp"

#include <algorithm>

#include "amr/expression/interval.hpp"
#include "solvers/formulas.hpp"
#include "solvers/sides.hpp"

namespace squall {
namespace {

enum Kind { velocity, pressure, force };

/// Spread irregularly over the box, or over a side, so that no pattern in a formula hides from all.
std::vector<Point> points_in(const Box& box, int side) {
  constexpr Point steps{0.8191725134, 0.6710436067, 0.5497004779};
  std::vector<Point> points(16);
  for (int number = 0; Point & point : points) {
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double part =
          side >= 0 && axis == side / 2 ? side % 2 : std::fmod(0.5 + number * steps[axis], 1);
      point[axis] = std::lerp(box.lower[axis], box.upper[axis], part);
    }
    ++number;
  }
  return points;
}

Expression in_time_at(const Expression& formula, const Point& point,
                      std::map<const void*, Expression>& done) {
  if (!formula.uses_time()) return formula.evaluate(point, 0);
  if (formula.operation() == Operation::input) return Expression::coordinate(0);
  if (const auto known = done.find(formula.identity()); known != done.end()) return known->second;
  std::vector<Expression> operands;
  for (const Expression& operand : formula.operands())
    operands.push_back(in_time_at(operand, point, done));
  return done[formula.identity()] = Expression::apply(formula.operation(), std::move(operands));
}

}  // namespace

Drivers::Drivers(const FlowCase& flow, const FluidFrame& frame)
    : spacing_(flow.box.spacing(0, flow.refine.levels)) {
  const auto add = [&](Kind kind, const Expression& formula, int side) {
    if (!formula.uses_time()) return;
    for (const Point& point : points_in(flow.box, side)) {
      std::map<const void*, Expression> done;
      drivers_.push_back({kind, Program({in_time_at(formula, point, done)})});
    }
  };
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    for (const Boundary& part : flow.sides[side]) {
      if (holds_pressure(part)) {
        add(pressure, frame.stored_pressure(part.state.pressure), side);
      } else {
        for (const Expression& component : part.state.velocity) add(velocity, component, side);
      }
    }
  }
  // Any state will do, but for 0, which could hide a factor that varies.
  const Symbols symbols = symbols_of(
      flow, {frame.density(), {1, 1, 1}, 1, std::vector<Expression>(flow.scalar_names.size(), 1)});
  for (int axis = 0; axis < flow.box.dimension; ++axis)
    add(force, frame.force(axis).substitute(symbols), -1);
}

Drivers::Survey Drivers::survey(double time, double dt) const {
  // Bounds are loose, so what lies between the samples counts for less.
  constexpr double weight_of_unseen = 0.03;
  Survey found;
  for (const Driver& driver : drivers_) {
    const double first = driver.at(time);
    const double last = driver.at(time + dt);
    double bend = 0;
    for (const double part : {0.5, 0.2763932})
      bend = std::max(bend, std::abs(driver.at(time + part * dt) - std::lerp(first, last, part)));
    const Interval range = bounds_of(driver.in_time, {{{time, time + dt}, {0, 0}, {0, 0}}}, 0);
    const double unseen =
        std::max(range.upper - std::max(first, last), std::min(first, last) - range.lower);
    if (std::isfinite(unseen)) bend = std::max(bend, weight_of_unseen * unseen);
    found.bends[driver.kind] = std::max(found.bends[driver.kind], bend);
    found.sizes[driver.kind] =
        std::max({found.sizes[driver.kind], std::abs(first), std::abs(last), bend});
  }
  return found;
}

double Drivers::resolving_step(double time, double dt, Sizes& sizes) const {
  // About 40 steps a period.
  constexpr double largest_bend = 0.003;
  // What longer steps would meet counts too, or a start like t^2 would never look straight.
  Sizes ahead = sizes;
  for (; !drivers_.empty(); dt *= 0.8) {
    const Survey found = survey(time, dt);
    bool is_straight = true;
    for (const int kind : {velocity, pressure, force}) {
      ahead[kind] = std::max(ahead[kind], found.sizes[kind]);
      is_straight = is_straight && found.bends[kind] <= largest_bend * ahead[kind];
    }
    const double speed =
        std::max({ahead[velocity], std::sqrt(ahead[pressure]), std::sqrt(ahead[force] * spacing_)});
    const bool is_instant = dt * speed <= spacing_ / 256 && (time == 0 || dt <= 1e-3 * time);
    if (!is_straight && !is_instant && time + 0.5 * dt > time) continue;
    for (const int kind : {velocity, pressure, force})
      sizes[kind] = std::max(sizes[kind], found.sizes[kind]);
    break;
  }
  return dt;
}

double Drivers::coming_change(double time, const Sizes& sizes) const {
  double most = 0;
  for (const Driver& driver : drivers_) {
    const double now = driver.at(time);
    for (int doublings = -2; doublings < 24; ++doublings) {
      const double change = std::abs(driver.at(time + std::ldexp(time, doublings)) - now);
      if (change > 0) most = std::max(most, change / std::max(sizes[driver.kind], change));
    }
  }
  return most;
}

}  // namespace squall
