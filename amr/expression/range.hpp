#pragma once

#include <array>

#include "amr/expression/program.hpp"

namespace squall {

struct Range {
  double lower;
  double upper;

  [[nodiscard]] bool holds(double value) const { return lower <= value && value <= upper; }
  [[nodiscard]] bool is_point() const { return lower == upper; }
};

/// Bounds, up to round-off, on a program's last output over a box of positions. They may be wider
/// than the truth, and tighten as the box shrinks.
Range range_of(const Program& program, const std::array<Range, 3>& position, double time);

}  // namespace squall
