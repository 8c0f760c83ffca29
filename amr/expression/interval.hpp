#pragma once

#include <array>

#include "amr/expression/program.hpp"

namespace squall {

/// The numbers from `lower` to `upper`, none if those are out of order, and perhaps NaN.
struct Interval {
  double lower;
  double upper;
  bool has_nan = false;

  [[nodiscard]] bool holds(double value) const { return lower <= value && value <= upper; }
  [[nodiscard]] bool is_point() const { return lower == upper; }
  [[nodiscard]] bool has_numbers() const { return lower <= upper; }
  /// As a condition, in which NaN counts as true.
  [[nodiscard]] bool may_be_true() const { return has_nan || lower != 0 || upper != 0; }
  [[nodiscard]] bool may_be_false() const { return holds(0); }
};

/// Bounds, up to round-off, on a program's last output over a box of positions. They may be wider
/// than the truth, and tighten as the box shrinks.
Interval bounds_of(const Program& program, const std::array<Interval, 3>& position, double time);

}  // namespace squall
