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

/// The start of plane `z` of a variable, its rim included.
template <class T, int Dim, int Rim>
SQUALL_INLINE T* work_plane(const WorkBlocks& blocks, int number, int variable, int z) {
  const Slab<T> slab = work_slab<T>(blocks, number, Dim, Rim);
  return slab.at(-Rim, Dim > 1 ? -Rim : 0, z).first +
         std::ptrdiff_t{variable} * slab.variable_stride;
}

}  // namespace squall
