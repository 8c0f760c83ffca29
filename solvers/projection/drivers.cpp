#include "solvers/projection/drivers.hpp"

#include <algorithm>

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

}  // namespace

Drivers::Drivers(const FlowCase& flow, const FluidFrame& frame) {
  const auto add = [&](Kind kind, const Expression& formula, int side) {
    if (formula.uses_time())
      drivers_.push_back({kind, Program({formula}), points_in(flow.box, side)});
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

bool Drivers::are_resolved(double time, double dt, Sizes& sizes) const {
  // About 40 steps a period.
  constexpr double largest_bend = 0.003;
  Sizes grown = sizes;
  Sizes bends{};
  for (const auto& [kind, formula, points] : drivers_) {
    for (const Point& point : points) {
      const double first = formula.value_at(point, time);
      const double last = formula.value_at(point, time + dt);
      grown[kind] = std::max({grown[kind], std::abs(first), std::abs(last)});
      for (const double part : {0.5, 0.2763932}) {
        const double bend =
            formula.value_at(point, time + part * dt) - std::lerp(first, last, part);
        bends[kind] = std::max(bends[kind], std::abs(bend));
      }
    }
  }
  for (const int kind : {velocity, pressure, force}) {
    if (bends[kind] > largest_bend * grown[kind]) return false;
  }
  sizes = grown;
  return true;
}

}  // namespace squall
