#include "io/snapshot/blocks.hpp"

namespace squall {
namespace {

bool starts_with_family(const Box& box, std::span<const Location> leaves) {
  const int family = 1 << box.dimension;
  // The roots of trees have no siblings, and the ranks may split them anywhere.
  if (leaves[0].level + box.root_depth() == 0 || std::ssize(leaves) < family) return false;
  for (int child = 0; child < family; ++child) {
    if (leaves[child] != leaves[0].parent().child(child)) return false;
  }
  return true;
}

}  // namespace

std::vector<Block> merge_siblings(const Box& box, std::span<const Location> leaves) {
  std::vector<Block> blocks;
  for (std::size_t first = 0; first < leaves.size(); first += blocks.back().leaves) {
    const bool merged = starts_with_family(box, leaves.subspan(first));
    Block block{leaves[first].level, first, merged ? 1 << box.dimension : 1};
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(box.dimension); ++axis) {
      block.bounds[2 * axis] = leaves[first].index[axis] * patch_edge;
      block.bounds[2 * axis + 1] = block.bounds[2 * axis] + (merged ? 2 : 1) * patch_edge - 1;
    }
    blocks.push_back(block);
  }
  return blocks;
}

}  // namespace squall
