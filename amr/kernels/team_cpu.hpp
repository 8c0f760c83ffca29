#pragma once

#include <cstring>

#include "amr/kernels/team_layout.hpp"

namespace squall {
inline namespace on_cpu {

template <class T, int Dim, int Count, int Rim>
struct Team : TeamLayout<T, Dim, Count, Rim> {
  using Layout = TeamLayout<T, Dim, Count, Rim>;
  using Layout::column;
  using typename Layout::Plane;
  using typename Layout::Slabs;
  static constexpr int width = lane_count<T>;

  using Private = Plane;

  SQUALL_INLINE void sync() const {}

  /// Calls `f(column)` over `rect`, and perhaps over other columns, whose results mean nothing.
  template <class F>
  SQUALL_INLINE void each(const Rect& rect, F f) const {
    if (rect.x1 - rect.x0 == patch_edge) {
      for (int y = rect.y0; y < rect.y1; ++y) {
        SQUALL_ROLLED for (int x = rect.x0; x < rect.x1; x += width) f(column(x, y));
      }
    } else {
      for (int c = column(rect.x0, rect.y0); c < column(rect.x1, rect.y1 - 1); c += width) f(c);
    }
  }

  /// Calls `f(column, offset in the patch's own plane)` over exactly the patch.
  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    for (int offset = 0; offset < patch_edge * Layout::rows; offset += width) {
      f(column(offset % patch_edge, offset / patch_edge), offset);
    }
  }

  /// Calls `f(x, y)` for each single column of `rect`, on the thread that `each` gives it to.
  template <class F>
  SQUALL_INLINE void each_singly(const Rect& rect, F f) const {
    for (int y = rect.y0; y < rect.y1; ++y) {
      for (int x = rect.x0; x < rect.x1; ++x) f(x, y);
    }
  }

  /// Starts to copy plane `z` with its halo.
  SQUALL_INLINE void fetch(const Slabs& slabs, int z, Plane& plane) const {
    for (int y = -Layout::y_rim; y < Layout::rows + Layout::y_rim; ++y) {
      const auto copy = [&](int x, int cells) SQUALL_LAMBDA {
        const auto row = slabs[region_of({side_of(x), side_of(y), side_of(z)})].at(x, y, z);
        SQUALL_UNROLL for (int v = 0; v < Count; ++v) {
          std::memcpy(&plane.values[v][column(x, y)], &row[v], cells * sizeof(T));
        }
      };
      copy(-Rim, Rim);
      copy(0, patch_edge);
      copy(patch_edge, Rim);
    }
  }

  /// Waits for the fetch of `plane`, and replaces each state `s` in it by `f(s)`.
  template <class F>
  SQUALL_INLINE void convert(Plane& plane, F f) const {
    for (int c = 0; c < Layout::plane_size; c += width) plane.set(c, f(plane.get(c)));
  }
};

}  // namespace on_cpu
}  // namespace squall
