#include "amr/regrid/cell_search.hpp"

#include <algorithm>
#include <deque>

#include "amr/expression/interval.hpp"

namespace squall {
namespace {

/// Cells from `first` to `last`, both included.
struct Cells {
  Index first{};
  Index last{};
};

Point center_of(const CellSearch& search, const Index& cell) {
  return search.box.center({search.finest_level, {}}, cell);
}

std::array<Interval, 3> centers_of(const CellSearch& search, const Cells& cells) {
  const Point lower = center_of(search, cells.first);
  const Point upper = center_of(search, cells.last);
  return {{{lower[0], upper[0]}, {lower[1], upper[1]}, {lower[2], upper[2]}}};
}

/// One cell more on each side, within the domain.
Cells grown(const CellSearch& search, Cells cells) {
  for (int axis = 0; axis < search.box.dimension; ++axis) {
    const int end = search.box.patches(axis, search.finest_level) * patch_edge;
    cells.first[axis] = std::max(cells.first[axis] - 1, 0);
    cells.last[axis] = std::min(cells.last[axis] + 1, end - 1);
  }
  return cells;
}

/// `may_hold(cells)` prunes, `holds(cell)` decides.
template <class MayHold, class Holds>
bool any_cell(const CellSearch& search, const Location& patch, MayHold may_hold, Holds holds) {
  // Bounds that never tighten, as of `x - x > 0`, must not cost a visit to every cell. Half the
  // effort goes depth first, which finds thin features; the rest is spread over the whole patch.
  constexpr int most_boxes = 20000;
  const int width = patch_edge << (search.finest_level - patch.level);
  std::deque<Cells> pending(1);
  for (int axis = 0; axis < search.box.dimension; ++axis) {
    pending[0].first[axis] = patch.index[axis] * width;
    pending[0].last[axis] = pending[0].first[axis] + width - 1;
  }
  for (int visited = 0; visited < most_boxes && !pending.empty(); ++visited) {
    const bool dives = visited < most_boxes / 2;
    const Cells cells = dives ? pending.back() : pending.front();
    dives ? pending.pop_back() : pending.pop_front();
    if (!may_hold(cells)) continue;
    Index middle{};
    int longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int length = cells.last[axis] - cells.first[axis];
      middle[axis] = cells.first[axis] + length / 2;
      if (length > cells.last[longest] - cells.first[longest]) longest = axis;
    }
    if (holds(middle)) return true;
    if (cells.first == cells.last) continue;
    pending.emplace_back(cells).first[longest] = middle[longest] + 1;
    pending.emplace_back(cells).last[longest] = middle[longest];
  }
  return false;
}

}  // namespace

bool CellSearch::holds_somewhere(const Program& condition, const Location& patch) const {
  return any_cell(
      *this, patch,
      [&](const Cells& cells) {
        return bounds_of(condition, centers_of(*this, cells), time).may_be_true();
      },
      [&](const Index& cell) { return condition.value_at(center_of(*this, cell), time) != 0; });
}

bool CellSearch::jumps_somewhere(const Program& field, double threshold,
                                 const Location& patch) const {
  const auto value = [&](const Index& cell) {
    return field.value_at(center_of(*this, cell), time);
  };
  return any_cell(
      *this, patch,
      [&](const Cells& cells) {
        const Interval range = bounds_of(field, centers_of(*this, grown(*this, cells)), time);
        return range.upper - range.lower > 2 * threshold * range.lower;
      },
      [&](const Index& cell) {
        const Cells around = grown(*this, {cell, cell});
        const double limit = 2 * threshold * value(cell);
        for (int axis = 0; axis < box.dimension; ++axis) {
          Index below = cell;
          Index above = cell;
          below[axis] = around.first[axis];
          above[axis] = around.last[axis];
          if (std::abs(value(above) - value(below)) > limit) return true;
        }
        return false;
      });
}

}  // namespace squall
