#pragma once

#include <cstddef>

#include "amr/patch.hpp"

namespace squall {

/// Passes values between the kernels of one step: a block for each patch of a batch, holding the
/// patch and `rim` layers around it.
struct WorkBlocks {
  void* data = nullptr;
  int rim = 0;
  int variables = 0;

  /// Teams may touch a vector or a row past a variable's last cell.
  static SQUALL_SHARED constexpr int variable_stride(int dimension, int rim) {
    const int edge = patch_edge + 2 * rim;
    return edge * (dimension > 1 ? edge : 1) * (dimension > 2 ? edge : 1) + 2 * patch_edge;
  }
  [[nodiscard]] std::size_t values_per_block(int dimension) const {
    return static_cast<std::size_t>(variables) * variable_stride(dimension, rim);
  }
};

}  // namespace squall
