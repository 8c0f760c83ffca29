// What the teams of both targets have in common. Include team.hpp.
#pragma once

#include <array>
#include <type_traits>

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/kernels/access.hpp"

namespace squall {

/// A half-open range of columns, in patch coordinates.
struct Rect {
  int x0, x1, y0, y1;
};

/// Planes have a halo `Rim` cells deep. The team's core is the patch and `Reach` layers of the
/// halo. It also works on the next layer along the core's sides and, if asked, at its `Corners`.
template <class T, int Dim, int Rim, int Reach, bool Corners>
struct TeamLayout {
  using Real = T;
  using V = Lanes<T>;
  using Slabs = std::array<Slab<const T>, region_count>;

  static constexpr int dimension = Dim;
  static constexpr int rim = Rim;
  static constexpr int reach = Reach;
  static constexpr int pitch = patch_edge + 2 * Rim;
  static constexpr int rows = Dim > 1 ? patch_edge : 1;
  static constexpr int y_rim = Dim > 1 ? Rim : 0;
  static constexpr int plane_size = pitch * (rows + 2 * y_rim);
  static constexpr int core_edge = patch_edge + 2 * Reach;
  static constexpr int columns = Dim > 1 ? core_edge*(core_edge + 4) + (Corners ? 4 : 0)
                                         : core_edge + 2;
  static constexpr int threads = (columns + 31) / 32 * 32;

  static SQUALL_INLINE constexpr int column(int x, int y) { return (y + y_rim) * pitch + x + Rim; }
  /// From a column to the next along `axis`.
  static SQUALL_INLINE constexpr int step(int axis) { return axis == 0 ? 1 : pitch; }

  /// The core and `width` more columns on every side.
  static SQUALL_INLINE constexpr Rect grown(int width) {
    const int y_width = Dim > 1 ? Reach + width : 0;
    return {-Reach - width, patch_edge + Reach + width, -y_width, rows + y_width};
  }
  /// The columns whose lower face along `axis` is one of the core's, and `width` more on each side.
  static SQUALL_INLINE constexpr Rect faces(int axis, int width = 0) {
    const Rect core = grown(0);
    const Rect wide = grown(width);
    return axis == 0 ? Rect{core.x0, core.x1 + 1, wide.y0, wide.y1}
                     : Rect{wide.x0, wide.x1, core.y0, core.y1 + 1};
  }

  template <int Count>
  struct alignas(16) Plane {
    static constexpr int count = Count;
    // Sweeps may run one vector past the last column.
    std::array<std::array<T, plane_size + 2 * (lane_count<T> - 1)>, Count> values;

    /// The first `N` variables.
    template <int N = Count>
    [[nodiscard]] SQUALL_INLINE Vec<V, N> get(int c) const {
      return make_vec<N>([&](int v) SQUALL_LAMBDA { return load(&values[v][c]); });
    }
    [[nodiscard]] SQUALL_INLINE V get(int c, int variable) const {
      return load(&values[variable][c]);
    }
    template <int N>
    SQUALL_INLINE void set(int c, const Vec<V, N>& state) {
      SQUALL_UNROLL for (int v = 0; v < N; ++v) store(&values[v][c], state[v]);
    }
  };

  static SQUALL_INLINE void find_slabs(const PatchAccess<T>& patch, Slabs& slabs) {
    constexpr int first = first_region(Dim);
    Group<threads>::each(last_region(Dim) + 1 - first,
                         [&](int i) SQUALL_LAMBDA { slabs[first + i] = patch.slab(first + i); });
  }

  /// A team fetches from the slabs around a patch, or from one slab that covers them all.
  static SQUALL_INLINE CellRef<const T> cell_in(const Slabs& slabs, int x, int y, int z) {
    return slabs[region_of({side_of(x), side_of(y), side_of(z)})].at(x, y, z);
  }
  static SQUALL_INLINE CellRef<const T> cell_in(const Slab<const T>& slab, int x, int y, int z) {
    return slab.at(x, y, z);
  }
};

}  // namespace squall
