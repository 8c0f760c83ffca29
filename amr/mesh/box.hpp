// The domain and the integer geometry of its patches.
#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <string>

#include "amr/exec/portable.hpp"

namespace squall {

using Point = std::array<double, 3>;
using Index = std::array<int, 3>;

/// Cells along each used axis of a patch.
inline constexpr int patch_edge = 16;
/// Most levels that a forest of any shape holds, the coarsest included.
inline constexpr int level_capacity = 27;

/// A patch's place: `index` counts patches of its level from the box's lower corner.
struct Location {
  int level = 0;
  Index index{};

  auto operator<=>(const Location&) const = default;

  [[nodiscard]] Location parent() const {
    return {level - 1, {index[0] >> 1, index[1] >> 1, index[2] >> 1}};
  }
  /// Bit `axis` of `which` picks the upper half along that axis.
  [[nodiscard]] Location child(int which) const {
    return {
        level + 1,
        {2 * index[0] + (which & 1), 2 * index[1] + (which >> 1 & 1), 2 * index[2] + (which >> 2)}};
  }
  [[nodiscard]] int child_number() const {
    return (index[0] & 1) | (index[1] & 1) << 1 | (index[2] & 1) << 2;
  }
};

/// A rectangular domain. An unused axis has one cell, and `lower` = `upper` = 0.
struct Box {
  int dimension = 3;
  Point lower{};
  Point upper{};
  Index cells{1, 1, 1};  ///< on the coarsest level
  std::array<bool, 3> periodic{};

  /// Cells along each axis of a patch.
  [[nodiscard]] SQUALL_SHARED Index patch_shape() const {
    return {patch_edge, dimension > 1 ? patch_edge : 1, dimension > 2 ? patch_edge : 1};
  }
  [[nodiscard]] SQUALL_SHARED int patch_cells() const {
    const Index shape = patch_shape();
    return shape[0] * shape[1] * shape[2];
  }
  /// Patches that span the box along `axis` on `level`.
  [[nodiscard]] SQUALL_SHARED int patches(int axis, int level) const {
    return axis < dimension ? cells[axis] / patch_edge << level : 1;
  }
  [[nodiscard]] SQUALL_SHARED double spacing(int axis, int level) const {
    return (upper[axis] - lower[axis]) / cells[axis] / (1 << level);
  }
  [[nodiscard]] SQUALL_SHARED double cell_volume(int level) const {
    double volume = 1;
    for (int axis = 0; axis < dimension; ++axis) volume *= spacing(axis, level);
    return volume;
  }
  /// The coordinate at `cell` spacings from the lower corner; centres lie at halves. One explicit
  /// fused operation, so that every device gets the same bits and hence the same noise.
  [[nodiscard]] SQUALL_SHARED double coordinate(int axis, int level, double cell) const {
    return std::fma(cell, spacing(axis, level), lower[axis]);
  }
  /// The centre of a cell, given relative to its patch.
  [[nodiscard]] Point center(const Location& patch, const Index& cell) const;

  /// The box is a brick of as few trees as divide it; its coarsest patches lie this deep in them.
  [[nodiscard]] int root_depth() const;
  /// Most levels above the coarsest that this box's forest holds.
  [[nodiscard]] int max_levels() const;

  /// "x = 0.5, y = 0.25", for messages.
  [[nodiscard]] std::string describe(const Point& point) const;
};

}  // namespace squall
