#pragma once

#include "solvers/flow_case.hpp"

namespace squall {

/// What gravity takes to lie beyond the sides. Each member has a bit for each side.
struct Surroundings {
  int mirrors = 0;  ///< solid sides: the image of the gas
  int open = 0;     ///< nothing

  /// Throws `SettingError` for sides that give the potential no meaning here.
  static Surroundings of(const FlowCase& flow);

  [[nodiscard]] SQUALL_SHARED bool is_mirror(int side) const { return (mirrors >> side & 1) != 0; }
  [[nodiscard]] SQUALL_SHARED bool is_open(int side) const { return (open >> side & 1) != 0; }
  /// Otherwise the gas repeats for ever along every axis.
  [[nodiscard]] SQUALL_SHARED bool is_isolated() const { return open != 0; }
  [[nodiscard]] SQUALL_SHARED bool has_mirror(int axis) const {
    return is_mirror(2 * axis) || is_mirror(2 * axis + 1);
  }
};

}  // namespace squall
