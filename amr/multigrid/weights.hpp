// How bodies enter the multigrid's equation, which in a cell is
//   (shift mass + sink) x - the sum over its faces of (face weight) (x beyond - x) / spacing^2 = b.
#pragma once

#include <cstddef>

#include "amr/exec/portable.hpp"

namespace squall {

/// In the grid's precision. A block holds a field for each face of its cells (x lower, x upper,
/// ...), then their mass, then their sink. Two cells agree on the face between them.
struct WeightBlocks {
  /// Every face and the mass weigh 1, and there is no sink.
  static constexpr int plain = -1;
  /// Every weight is 0, and no neighbour looks in.
  static constexpr int absent = -2;

  static SQUALL_SHARED constexpr int mass(int dimension) { return 2 * dimension; }
  static SQUALL_SHARED constexpr int sink(int dimension) { return 2 * dimension + 1; }
  static SQUALL_SHARED constexpr int fields(int dimension) { return 2 * dimension + 2; }

  /// By slot: the number of its block, or one of the two above. If this is null, all are plain.
  int* numbers = nullptr;
  void* data = nullptr;

  [[nodiscard]] SQUALL_INLINE int number(int slot) const {
    return numbers != nullptr ? numbers[slot] : plain;
  }
  template <class T>
  [[nodiscard]] SQUALL_INLINE T* block(int block_number, int dimension, int cells) const {
    return static_cast<T*>(data) + std::ptrdiff_t{block_number} * fields(dimension) * cells;
  }
};

}  // namespace squall
