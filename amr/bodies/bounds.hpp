#pragma once

#include <algorithm>
#include <cmath>

#include "amr/mesh/box.hpp"

namespace squall {

/// A closed box of positions, which starts out empty.
struct Bounds {
  Point lower{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point upper{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  [[nodiscard]] double width(int axis) const { return upper[axis] - lower[axis]; }
  [[nodiscard]] bool is_empty() const { return width(0) < 0 || width(1) < 0 || width(2) < 0; }
  [[nodiscard]] double diagonal() const { return std::hypot(width(0), width(1), width(2)); }
  [[nodiscard]] Point center() const {
    return {(lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2};
  }
  [[nodiscard]] int longest_axis() const {
    const int first = width(1) > width(0) ? 1 : 0;
    return width(2) > width(first) ? 2 : first;
  }
  [[nodiscard]] std::array<Bounds, 2> halves(int axis) const {
    std::array<Bounds, 2> parts{*this, *this};
    parts[0].upper[axis] = parts[1].lower[axis] = center()[axis];
    return parts;
  }
  [[nodiscard]] Bounds within(Bounds other) const {
    for (int axis = 0; axis < 3; ++axis) {
      other.lower[axis] = std::max(lower[axis], other.lower[axis]);
      other.upper[axis] = std::min(upper[axis], other.upper[axis]);
    }
    return other;
  }
  void include(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = std::min(lower[axis], other.lower[axis]);
      upper[axis] = std::max(upper[axis], other.upper[axis]);
    }
  }
  void include(const Point& point) { include({point, point}); }
};

}  // namespace squall
