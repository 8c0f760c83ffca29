// What all the projection method's kernels start from.
#pragma once

#include "amr/kernels/stencil.hpp"
#include "amr/kernels/tally.hpp"
#include "solvers/projection/jobs.hpp"

namespace squall {

/// Calls `choose` with a zero of the precision's type, and the dimension as a constant.
template <class Choose>
auto for_fluid(const FluidChoice& choice, Choose choose) {
  return for_precision(choice.precision, [&](auto zero) {
    return choice.dimension == 2 ? choose(zero, Constant<2>{}) : choose(zero, Constant<3>{});
  });
}

template <class T, int Dim>
struct FluidPatch : PatchAccess<T> {
  static constexpr int cells = cells_in_patch(Dim);
  static constexpr int pressure = FluidVariables{Dim, false, 0}.pressure();
  static constexpr int potential = FluidVariables{Dim, false, 0}.potential();

  SQUALL_INLINE FluidPatch(const FluidJob& job, int number)
      : PatchAccess<T>{job.mesh, job.mesh.patches[number], Dim},
        per_spacing(make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
          return static_cast<T>(job.aspect[axis] * (1 << this->patch.location.level));
        })),
        walls_(job.walls),
        cut_number_(job.walls.flow.number(this->patch.slot())) {}

  /// No kernel need do anything for it.
  [[nodiscard]] SQUALL_INLINE bool is_solid() const { return cut_number_ == WeightBlocks::absent; }
  /// These two are null unless a body cuts the patch.
  [[nodiscard]] SQUALL_INLINE const T* weights(const WeightBlocks& blocks) const {
    return cut_number_ >= 0 ? blocks.block<T>(cut_number_, Dim, cells) : nullptr;
  }
  [[nodiscard]] SQUALL_INLINE const T* regular_cells() const {
    return cut_number_ >= 0
               ? static_cast<const T*>(walls_.regular) + std::ptrdiff_t{cut_number_} * cells
               : nullptr;
  }

  /// The patch's first variable in a pool.
  [[nodiscard]] SQUALL_INLINE const T* in(const void* pool) const {
    return static_cast<const T*>(pool) +
           std::ptrdiff_t{this->patch.slot()} * cells * this->mesh.variables;
  }
  /// Null for a field that is.
  [[nodiscard]] SQUALL_INLINE T* in(const CellField& field) const {
    return field.first != nullptr ? cells_of<T>(field, this->patch.slot()) : nullptr;
  }
  [[nodiscard]] SQUALL_INLINE Vec<T*, Dim> in(const VectorField& field) const {
    return make_vec<Dim>([&](int axis) SQUALL_LAMBDA { return in(field[axis]); });
  }

  /// A cell's, over that on the coarsest level.
  [[nodiscard]] SQUALL_INLINE double volume() const {
    return std::ldexp(1.0, -Dim * this->patch.location.level);
  }

  Vec<T, Dim> per_spacing;

 private:
  const FluidWalls& walls_;
  int cut_number_;
};

/// Half the difference between the cells on either side.
template <class Around>
SQUALL_INLINE auto central(const Around& around, int variable, int axis) {
  const auto difference = around(variable, along(axis, 1)) - around(variable, along(axis, -1));
  return Scalar<std::remove_const_t<decltype(difference)>>(0.5) * difference;
}

template <class V>
SQUALL_INLINE void tally_maximum(const TallyView& tally, int item, Seen entry, V values) {
  add_to_maximum(tally, item, static_cast<int>(entry),
                 widened(values, [](double a, double b) { return greater(a, b); }));
}

}  // namespace squall
