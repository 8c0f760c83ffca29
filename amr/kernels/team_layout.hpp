// What the teams of both targets have in common. Include team.hpp.
#pragma once

#include <array>

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/kernels/access.hpp"

namespace squall {

/// A half-open range of columns, in patch coordinates.
struct Rect {
  int x0, x1, y0, y1;
};

/// Planes of `Count` variables with a halo `Rim` cells deep.
template <class T, int Dim, int Count, int Rim>
struct TeamLayout {
  using V = Lanes<T>;
  using State = Vec<V, Count>;
  using Slabs = std::array<Slab<const T>, region_count>;

  static constexpr int pitch = patch_edge + 2 * Rim;
  static constexpr int rows = Dim > 1 ? patch_edge : 1;
  static constexpr int y_rim = Dim > 1 ? Rim : 0;
  static constexpr int plane_size = pitch * (rows + 2 * y_rim);
  /// One for each column of the patch and of the first halo layer along its sides.
  static constexpr int threads = Dim > 1 ? patch_edge*(patch_edge + 4) : 2 * patch_edge;

  static SQUALL_INLINE constexpr int column(int x, int y) { return (y + y_rim) * pitch + x + Rim; }
  /// From a column to the next along `axis`.
  static SQUALL_INLINE constexpr int step(int axis) { return axis == 0 ? 1 : pitch; }

  /// The patch's columns and `width` more on every side.
  static SQUALL_INLINE constexpr Rect grown(int width) {
    const int y_width = Dim > 1 ? width : 0;
    return {-width, patch_edge + width, -y_width, rows + y_width};
  }
  /// The columns whose lower face along `axis` belongs to the patch.
  static SQUALL_INLINE constexpr Rect faces(int axis) {
    return {0, patch_edge + (axis == 0 ? 1 : 0), 0, rows + (axis == 1 ? 1 : 0)};
  }

  struct Plane {
    // Sweeps may run one vector past the last column.
    std::array<std::array<T, plane_size + 2 * (lane_count<T> - 1)>, Count> values;

    [[nodiscard]] SQUALL_INLINE State get(int c) const {
      return make_vec<Count>([&](int v) SQUALL_LAMBDA { return load(&values[v][c]); });
    }
    SQUALL_INLINE void set(int c, const State& state) {
      SQUALL_UNROLL for (int v = 0; v < Count; ++v) store(&values[v][c], state[v]);
    }
  };

  static SQUALL_INLINE void find_slabs(const PatchAccess<T>& patch, Slabs& slabs) {
    constexpr int first = first_region(Dim);
    Group<threads>::each(last_region(Dim) + 1 - first,
                         [&](int i) SQUALL_LAMBDA { slabs[first + i] = patch.slab(first + i); });
  }
};

}  // namespace squall
