// VTK's reader indexes past an array, and often crashes, unless the bounding box of each level
// holds that of the next. Leaves alone break that wherever refinement spans a side of the domain,
// so such a level gets a hidden cell on each side where it falls short.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "amr/solution.hpp"
#include "io/snapshot/blocks.hpp"

namespace squall {

/// Boxes of one cell: at most six, all covered by finer leaves.
struct Padding {
  std::vector<int> bounds;
  /// As [cell][quantity]. They are the flow's own, since ParaView's colour range counts them.
  std::vector<double> values;

  [[nodiscard]] std::int64_t cells() const { return std::ssize(bounds) / bounds_per_box; }
};

/// For each level that has leaves. Collective, and the same on every rank.
std::map<int, Padding> pad_levels(Solution& solution, std::span<const Block> blocks,
                                  const std::vector<Expression>& quantities);

}  // namespace squall
