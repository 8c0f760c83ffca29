#pragma once

#include "amr/kernels/access.hpp"
#include "amr/work_blocks.hpp"

namespace squall {

/// `rim` is the blocks' own, and is an argument so that it can be a constant.
template <class T>
SQUALL_INLINE Slab<T> work_slab(const WorkBlocks& blocks, int number, int dimension, int rim) {
  const int edge = patch_edge + 2 * rim;
  const int stride = WorkBlocks::variable_stride(dimension, rim);
  const int shift = rim * (1 + (dimension > 1 ? edge : 0) + (dimension > 2 ? edge * edge : 0));
  const std::ptrdiff_t start = std::ptrdiff_t{number} * blocks.variables * stride;
  return {static_cast<T*>(blocks.data) + start + shift, edge, edge * edge, stride};
}

/// A variable's value at column `c` of plane `z`, in blocks with the team's own rim.
template <class Crew>
SQUALL_INLINE auto* work_column(const WorkBlocks& blocks, int number, int variable, int c, int z) {
  const auto slab = work_slab<typename Crew::Real>(blocks, number, Crew::dimension, Crew::rim);
  return &slab.at(c - Crew::column(0, 0), 0, z)[variable];
}

}  // namespace squall
