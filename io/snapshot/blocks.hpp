// Snapshots hold a family of sibling leaves as one box, which ParaView slices six times faster.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "amr/mesh/box.hpp"
#include "io/snapshot/format.hpp"

namespace squall {

/// One leaf, or a whole family.
struct Block {
  int level = 0;
  std::size_t first_leaf = 0;
  int leaves = 1;
  std::array<int, bounds_per_box> bounds{};

  [[nodiscard]] int cells_along(std::size_t axis) const {
    return bounds[2 * axis + 1] - bounds[2 * axis] + 1;
  }
};

/// In the order of the leaves.
std::vector<Block> merge_siblings(const Box& box, std::span<const Location> leaves);

/// Rearranges one field from [leaf][quantity][cell] to the block's [cell][component]. `from` points
/// to the field in the block's first leaf, and `leaf_stride` leads to the next leaf.
template <class Real>
void interleave(const Box& box, const Block& block, int components, const Real* from,
                std::size_t leaf_stride, Real* to) {
  const Index shape = box.patch_shape();
  const std::ptrdiff_t patch_cells = box.patch_cells();
  for (int child = 0; child < block.leaves; ++child) {
    const Index corner = Location{}.child(child).index;
    for (std::ptrdiff_t row = 0; row < patch_cells / patch_edge; ++row) {
      const std::ptrdiff_t y = std::ptrdiff_t{corner[1]} * patch_edge + row % shape[1];
      const std::ptrdiff_t z = std::ptrdiff_t{corner[2]} * patch_edge + row / shape[1];
      const std::ptrdiff_t first_cell = (z * block.cells_along(1) + y) * block.cells_along(0) +
                                        std::ptrdiff_t{corner[0]} * patch_edge;
      const Real* source = from + child * leaf_stride + row * patch_edge;
      for (int component = 0; component < components; ++component) {
        for (int x = 0; x < patch_edge; ++x) {
          to[(first_cell + x) * components + component] = source[component * patch_cells + x];
        }
      }
    }
  }
}

}  // namespace squall
