// What the kernels whose item is a part of a patch have in common.
#pragma once

#include "amr/kernels/access.hpp"
#include "amr/kernels/tally.hpp"
#include "solvers/gravity/jobs.hpp"

namespace squall {

/// Calls `choose` with a zero of the precision's type and the dimension as a constant.
template <class Choose>
auto for_cells(int dimension, Precision precision, Choose choose) {
  return for_precision(precision, [&](auto zero) {
    return for_dimension(dimension, [&](auto dim) { return choose(zero, dim); });
  });
}

template <class T, int Dim>
struct PatchPart : PatchAccess<T> {
  using Shape = KernelShape<32>;
  static constexpr int parts = GravityJob::items_per_patch(Dim);
  static constexpr int cells = cells_in_patch(Dim) / parts;

  SQUALL_INLINE PatchPart(const GravityJob& job, int item, int first_patch = 0)
      : PatchAccess<T>{job.mesh, job.mesh.patches[first_patch + item / parts], Dim},
        first(item % parts * cells) {}

  /// Calls `f` with the first cell of each run of lanes.
  template <class F>
  SQUALL_INLINE void each_run(F f) const {
    Group<Shape::threads>::template each_run<lane_count<T>>(
        cells, [&](int i) SQUALL_LAMBDA { f(cell_of(first + i)); });
  }

  [[nodiscard]] SQUALL_INLINE double spacing(int axis) const {
    return this->mesh.box.spacing(axis, this->patch.location.level);
  }
  [[nodiscard]] SQUALL_INLINE double cell_volume() const {
    return this->mesh.box.cell_volume(this->patch.location.level);
  }

  int first;
};

/// Lanes of either precision as a `Tally` takes them, with the same sum or maximum.
template <class V>
SQUALL_INLINE Lanes<double> for_sum(V values) {
  return widened(values, [](double a, double b) { return a + b; });
}
template <class V>
SQUALL_INLINE Lanes<double> for_maximum(V values) {
  return widened(values, [](double a, double b) { return greater(a, b); });
}

}  // namespace squall
