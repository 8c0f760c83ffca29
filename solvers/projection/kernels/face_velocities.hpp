#pragma once

#include "solvers/projection/kernels/fluid_patch.hpp"

namespace squall {

/// The velocity across a cell's lower face along `axis`; that across its upper face lies
/// `FaceVelocities::stride(axis)` further on.
template <class T, int Dim>
SQUALL_INLINE T* face_velocity(const FaceVelocities& faces, int slot, int axis, const Index& cell) {
  return static_cast<T*>(faces.data) +
         (std::ptrdiff_t{slot} * Dim + axis) * FaceVelocities::stride(Dim) +
         (cell[0] + FaceVelocities::stride(1) * cell[1] + FaceVelocities::stride(2) * cell[2]);
}

}  // namespace squall
