#include "solvers/gravity/panels.hpp"

#include <algorithm>
#include <span>

namespace squall {
namespace {

class PanelCutter {
 public:
  PanelCutter(const Box& box, const std::vector<LeafFace>& faces, PanelTree& tree)
      : box_(box), faces_(faces), tree_(tree) {}

  /// Adds the panel that these faces of one side make up, and then its parts.
  void add(std::span<int> members, int parent) {
    const auto number = static_cast<int>(tree_.panels.size());
    const Extent extent = extent_of(members);
    tree_.panels.push_back({extent, faces_[members[0]].side / 2, parent, 0});
    if (members.size() == 1) {
      tree_.panel_of_face[members[0]] = number;
    } else {
      const auto second = cut(members, extent);
      add({members.begin(), second}, number);
      add({second, members.end()}, number);
    }
    tree_.panels[number].end = static_cast<int>(tree_.panels.size());
  }

 private:
  [[nodiscard]] Extent extent_of(std::span<const int> members) const {
    Extent extent{box_.upper, box_.lower};
    for (const int member : members) {
      const auto& [leaf, side] = faces_[member];
      for (int axis = 0; axis < box_.dimension; ++axis) {
        const auto edge = [&, leaf = leaf, side = side](int end) {
          if (axis == side / 2) return (side % 2 == 0 ? box_.lower : box_.upper)[axis];
          return box_.coordinate(axis, leaf.level, (leaf.index[axis] + end) * patch_edge);
        };
        extent.lower[axis] = std::min(extent.lower[axis], edge(0));
        extent.upper[axis] = std::max(extent.upper[axis], edge(1));
      }
    }
    return extent;
  }

  /// Sorts the faces into two halves, across the longest axis where that cuts none of them.
  [[nodiscard]] std::span<int>::iterator cut(std::span<int> members, const Extent& extent) const {
    int coarsest = level_capacity;
    for (const int member : members) coarsest = std::min(coarsest, faces_[member].leaf.level);
    const auto column_along = [&](int axis) {
      return [this, coarsest, axis](int member) {
        const Location& leaf = faces_[member].leaf;
        return leaf.index[axis] >> (leaf.level - coarsest);
      };
    };
    int longest = 0;
    int middle = 0;
    double length = 0;
    for (int axis = 0; axis < box_.dimension; ++axis) {
      const auto column = column_along(axis);
      const auto [first, last] = std::ranges::minmax(members, {}, column);
      if (column(first) == column(last) || extent.upper[axis] - extent.lower[axis] <= length)
        continue;
      longest = axis;
      middle = (column(first) + column(last) + 1) / 2;
      length = extent.upper[axis] - extent.lower[axis];
    }
    return std::partition(members.begin(), members.end(),
                          [&](int member) { return column_along(longest)(member) < middle; });
  }

  const Box& box_;
  const std::vector<LeafFace>& faces_;
  PanelTree& tree_;
};

}  // namespace

PanelTree::PanelTree(const Box& box, const std::vector<LeafFace>& faces)
    : panel_of_face(faces.size()) {
  std::array<std::vector<int>, 6> by_side;
  for (int face = 0; face < std::ssize(faces); ++face) by_side[faces[face].side].push_back(face);
  PanelCutter cutter(box, faces, *this);
  for (std::vector<int>& members : by_side) {
    if (!members.empty()) cutter.add(members, -1);
  }
}

}  // namespace squall
