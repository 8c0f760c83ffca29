#pragma once

#include <string>
#include <vector>

#include "amr/expression/operation.hpp"
#include "amr/mesh/box.hpp"

namespace squall::test {

/// From the origin, with cells of a different size along each axis.
inline Box box_of(const std::vector<int>& patches, const std::array<bool, 3>& periodic = {}) {
  Box box{.dimension = static_cast<int>(patches.size()), .periodic = periodic};
  for (int axis = 0; axis < box.dimension; ++axis) {
    box.cells[axis] = patches[axis] * patch_edge;
    box.upper[axis] = patches[axis] * (1 + 0.25 * axis);
  }
  return box;
}

/// Bricks of one tree and of several.
inline std::vector<Box> closed_boxes() {
  return {box_of({1}), box_of({5}), box_of({2, 2}), box_of({3, 2}), box_of({2, 1, 1})};
}

/// In those one patch wide, a patch is its own neighbour.
inline std::vector<Box> periodic_boxes() {
  return {box_of({1}, {true}), box_of({4}, {true}), box_of({1, 1}, {true, true}),
          box_of({4, 2}, {true, true}), box_of({1, 1, 1}, {true, true, true})};
}

inline std::vector<Box> all_boxes() {
  std::vector<Box> boxes = closed_boxes();
  for (const Box& box : periodic_boxes()) boxes.push_back(box);
  boxes.push_back(box_of({1, 3}, {true, false}));
  boxes.push_back(box_of({1, 2, 1}, {false, true, true}));
  return boxes;
}

inline std::string name_of(const Box& box) {
  std::string name = "patches:";
  for (int axis = 0; axis < box.dimension; ++axis) {
    name += " " + std::to_string(box.patches(axis, 0)) + (box.periodic[axis] ? " (periodic)" : "");
  }
  return name;
}

inline std::uint64_t hash_of(const Location& location, std::uint64_t seed) {
  std::uint64_t hash = scramble(seed + 1) + location.level;
  for (const int index : location.index) hash = scramble(hash + 1) + index;
  return scramble(hash);
}

/// The level that a leaf wants, whichever rank holds it. Half of the families want to merge.
inline int random_wish(const Location& leaf, int dimension, std::uint64_t seed) {
  if (leaf == Location{}) return 1;
  if (leaf.level > 0 && hash_of(leaf.parent(), ~seed) % 2 == 0) return leaf.level - 1;
  return leaf.level + (hash_of(leaf, seed) % (dimension * dimension + 1) <= 1 ? 1 : 0);
}

}  // namespace squall::test
