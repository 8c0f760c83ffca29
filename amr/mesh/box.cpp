#include "amr/mesh/box.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace squall {

Point Box::center(const Location& patch, const Index& cell) const {
  Point point{};
  for (int axis = 0; axis < dimension; ++axis) {
    point[axis] = coordinate(axis, patch.level, patch.index[axis] * patch_edge + cell[axis] + 0.5);
  }
  return point;
}

int Box::root_depth() const {
  // An unused axis counts one patch, so a 1D box is a row of unrefined trees.
  auto bits = static_cast<unsigned>(patches(0, 0) | patches(1, 0));
  if (dimension == 3) bits |= static_cast<unsigned>(patches(2, 0));
  return std::countr_zero(bits);
}

int Box::max_levels() const {
  // p4est 2.2 stops refining at these depths without a word.
  const int tree_depth = dimension == 3 ? 18 : 29;
  // Cell indices, halos included, are 32-bit here and in snapshots.
  const auto widest = static_cast<unsigned>(*std::max_element(cells.begin(), cells.end()));
  const int index_depth = 31 - static_cast<int>(std::bit_width(widest));
  return std::min({tree_depth - root_depth(), index_depth, level_capacity - 1});
}

std::string Box::describe(const Point& point) const {
  std::string text;
  for (int axis = 0; axis < dimension; ++axis) {
    text += fmt::format("{}{} = {:.8g}", axis > 0 ? ", " : "", "xyz"[axis], point[axis]);
  }
  return text;
}

}  // namespace squall
