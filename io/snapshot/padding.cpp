#include "io/snapshot/padding.hpp"

#include <algorithm>
#include <climits>
#include <set>

namespace squall {
namespace {

/// The cell of `level` that lies farthest towards a side (x lower, x upper, ...), over all ranks.
Index outermost_cell(std::span<const Block> blocks, int level, int side,
                     const Communicator& communicator) {
  const int axis = side / 2;
  const int sign = side % 2 == 0 ? 1 : -1;
  constexpr Index none{INT_MAX, INT_MAX, INT_MAX};
  // Ties go to the lowest indices along the other axes, so that the ranks do not matter.
  Index key = none;
  for (const Block& block : blocks) {
    if (block.level != level) continue;
    key = std::min(key, Index{sign * block.bounds[side], block.bounds[(axis + 1) % 3 * 2],
                              block.bounds[(axis + 2) % 3 * 2]});
  }
  Index cell{};
  for (int n = 0; n < 3; ++n) {
    const int least = communicator.min(key[n]);
    if (key[n] != least) key = none;
    cell[(axis + n) % 3] = least;
  }
  cell[axis] *= sign;
  return cell;
}

std::map<int, std::set<Index>> padding_cells(const Solution& solution,
                                             std::span<const Block> blocks) {
  const std::span<const std::int64_t> leaves = solution.leaves_per_level();
  const int finest = static_cast<int>(leaves.size()) - 1;
  std::map<int, std::set<Index>> padding{{finest, {}}};
  for (int side = 0; side < 2 * solution.box().dimension; ++side) {
    Index finer = outermost_cell(blocks, finest, side, solution.communicator());
    for (int level = finest - 1; level >= 0; --level) {
      for (int& index : finer) index /= 2;
      if (leaves[level] == 0) continue;
      std::set<Index>& cells = padding[level];
      const Index own = outermost_cell(blocks, level, side, solution.communicator());
      const int axis = side / 2;
      if (side % 2 == 0 ? finer[axis] < own[axis] : finer[axis] > own[axis]) {
        cells.insert(finer);
      } else {
        finer = own;
      }
    }
  }
  return padding;
}

}  // namespace

std::map<int, Padding> pad_levels(Solution& solution, std::span<const Block> blocks,
                                  const std::vector<Expression>& quantities) {
  std::map<int, Padding> levels;
  for (const auto& [level, cells] : padding_cells(solution, blocks)) {
    Padding& padding = levels[level];
    std::vector<Point> centres;
    for (const Index& cell : cells) {
      for (const int index : cell) padding.bounds.insert(padding.bounds.end(), {index, index});
      centres.push_back(solution.box().center({level, {}}, cell));
    }
    if (!centres.empty()) padding.values = solution.sample(quantities, centres);
  }
  return levels;
}

}  // namespace squall
