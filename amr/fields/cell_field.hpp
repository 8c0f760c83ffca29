#pragma once

#include <cstddef>

#include "amr/exec/portable.hpp"

namespace squall {

/// One number for each cell of a grid, in the grid's precision. The cells of slot s start
/// s * `slot_stride` numbers after `first`, so a field can be one variable of a pool.
struct CellField {
  void* first = nullptr;
  int slot_stride = 0;
};

template <class T>
SQUALL_INLINE T* cells_of(const CellField& field, int slot) {
  return static_cast<T*>(field.first) + std::ptrdiff_t{slot} * field.slot_stride;
}

}  // namespace squall
