#pragma once

#include "amr/kernels/access.hpp"

namespace squall {

/// The potential and its rate around one cell, or around a run of lanes along x.
template <class T>
struct PotentialAccess {
  const PatchAccess<T>& patch;
  int potential;
  /// The faces beyond which the halo is not taken as it is. See `beside`.
  int faces_to_coarser;

  template <class V>
  [[nodiscard]] SQUALL_INLINE Vec<V, 2> at(const Index& cell) const {
    const CellRef<const T> state = patch.cell(cell);
    return make_vec<2>([&](int i) SQUALL_LAMBDA -> V {
      if constexpr (is_vector<V>) {
        return load(&state[potential + i]);
      } else {
        return state[potential + i];
      }
    });
  }

  /// A halo that is interpolated linearly would give a gradient of first order. The one that the
  /// Poisson solver takes, between the two layers on either side of the face, is of second.
  template <class V>
  [[nodiscard]] SQUALL_INLINE Vec<V, 2> beside(const Index& cell, int axis, int step) const {
    const auto along = [&](int steps)
                           SQUALL_LAMBDA { return at<V>(shifted(cell, axis, steps * step)); };
    const int face = 2 * axis + (step > 0 ? 1 : 0);
    if ((faces_to_coarser >> face & 1) == 0 || side_of(cell[axis] + step) == 0) return along(1);
    return along(0) + T(0.25) * ((along(1) - along(0)) + (along(2) - along(-1)));
  }

  /// The lower neighbour's values, and the upper one's.
  template <class V>
  [[nodiscard]] SQUALL_INLINE Vec<Vec<V, 2>, 2> neighbors(const Index& cell, int axis) const {
    if (axis > 0 || !is_vector<V>) return {{beside<V>(cell, axis, -1), beside<V>(cell, axis, 1)}};
    constexpr int last = lanes_in<V> - 1;
    const Vec<V, 2> own = at<V>(cell);
    const Vec<T, 2> before = beside<T>(cell, 0, -1);
    const Vec<T, 2> after = beside<T>(shifted(cell, 0, last), 0, 1);
    Vec<Vec<V, 2>, 2> both{};
    SQUALL_UNROLL for (int v = 0; v < 2; ++v) {
      SQUALL_UNROLL for (int i = 0; i <= last; ++i) {
        set_lane(both[0][v], i, i == 0 ? before[v] : lane(own[v], i - 1));
        set_lane(both[1][v], i, i == last ? after[v] : lane(own[v], i + 1));
      }
    }
    return both;
  }

  template <class V>
  [[nodiscard]] SQUALL_INLINE Vec<V, 2> across(const Index& cell, int axis) const {
    const auto both = neighbors<V>(cell, axis);
    return both[1] - both[0];
  }
};

}  // namespace squall
