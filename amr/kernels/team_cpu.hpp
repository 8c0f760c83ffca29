#pragma once

#include <cstring>

#include "amr/kernels/team_layout.hpp"

namespace squall {
inline namespace on_cpu {

template <class T, int Dim, int Rim, int Reach = 0, bool Corners = false>
struct Team : TeamLayout<T, Dim, Rim, Reach, Corners> {
  using Layout = TeamLayout<T, Dim, Rim, Reach, Corners>;
  using Layout::column;
  static constexpr int width = lane_count<T>;

  template <int Count>
  using Private = typename Layout::template Plane<Count>;

  SQUALL_INLINE void sync() const {}

  /// Calls `f(column)` over `rect`, and perhaps over other columns, whose results mean nothing.
  template <class F>
  SQUALL_INLINE void each(const Rect& rect, F f) const {
    const bool whole_vectors = rect.x1 - rect.x0 == patch_edge;
    const int end = column(rect.x1, rect.y1 - 1);
    int left_in_row = patch_edge;
    SQUALL_ROLLED for (int c = column(rect.x0, rect.y0); c < end; c += width) {
      f(c);
      if (whole_vectors && (left_in_row -= width) == 0) {
        left_in_row = patch_edge;
        c += 2 * Rim;
      }
    }
  }

  /// Like `each`, but on the GPU every thread takes part. What `f` sets in a `Private` then has no
  /// older value that the compiler must keep in registers for the threads that stay out.
  template <class F>
  SQUALL_INLINE void all(const Rect& rect, F f) const {
    each(rect, f);
  }

  /// Calls `f(column)` on those corners of `grown(1)` that `all` leaves out: here, none.
  template <class F>
  SQUALL_INLINE void other_corners(F /*f*/) const {}

  /// Calls `f(column, offset in the patch's own plane)` over the core. If that is the patch, it
  /// goes no further; if not, the offset means nothing.
  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    int offset = 0;
    each(Layout::grown(0), [&](int c) SQUALL_LAMBDA {
      f(c, offset);
      offset += width;
    });
  }

  /// Calls `f(x, y)` for each single column of `rect`, on the thread that `each` gives it to.
  template <class F>
  SQUALL_INLINE void each_singly(const Rect& rect, F f) const {
    for (int y = rect.y0; y < rect.y1; ++y) {
      for (int x = rect.x0; x < rect.x1; ++x) f(x, y);
    }
  }

  /// The rim of the `WorkBlocks` that the team writes, if `used` layers of it hold values. Sweeps
  /// need the team's own planes here; a GPU wants no gaps, as it writes whole sectors fastest.
  static constexpr int work_rim(int /*used*/) { return Rim; }
  /// A column's place in a plane of such a block.
  template <int Used>
  [[nodiscard]] SQUALL_INLINE int work_offset(int c) const {
    return c;
  }
  /// The same for values that only the same column of a team with this rim will read.
  [[nodiscard]] SQUALL_INLINE int private_offset(int c) const { return c; }
  /// Whether the thread's column in `all` lies beyond `grown(1)`, and so in no block.
  [[nodiscard]] SQUALL_INLINE bool is_spare() const { return false; }

  /// Starts to copy plane `z` with its halo: the source's first variables, but `last` as the last.
  template <class Source, class Plane>
  SQUALL_INLINE void fetch(const Source& source, int z, Plane& plane,
                           int last = Plane::count - 1) const {
    copy_plane(source, z, plane, last);
  }

  /// Waits for what has been fetched.
  SQUALL_INLINE void receive() const {}

  /// Waits likewise, and replaces each state `s` of `plane` by `f(s)`.
  template <class Plane, class F>
  SQUALL_INLINE void convert(Plane& plane, F f) const {
    SQUALL_ROLLED for (int c = 0; c < Layout::plane_size; c += width) plane.set(c, f(plane.get(c)));
  }

 private:
  template <class Source, class Plane>
  static SQUALL_RARE void copy_plane(const Source& source, int z, Plane& plane, int last) {
    // The three parts of a row keep their strides through a band of rows.
    const auto copy_band = [&](int y0, int y1) SQUALL_LAMBDA {
      const auto copy = [&](int x, int cells) SQUALL_LAMBDA {
        const CellRef<const T> first = Layout::cell_in(source, x, y0, z);
        const std::ptrdiff_t y_stride =
            y1 - y0 > 1 ? Layout::cell_in(source, x, y0 + 1, z).first - first.first : 0;
        SQUALL_ROLLED for (int v = 0; v < Plane::count; ++v) {
          const T* from = &first[v + 1 < Plane::count ? v : last];
          SQUALL_UNROLL for (int y = y0; y < y1; ++y, from += y_stride) {
            std::memcpy(&plane.values[v][column(x, y)], from, cells * sizeof(T));
          }
        }
      };
      copy(-Rim, Rim);
      copy(0, patch_edge);
      copy(patch_edge, Rim);
    };
    if constexpr (Dim > 1) copy_band(-Rim, 0);
    copy_band(0, Layout::rows);
    if constexpr (Dim > 1) copy_band(patch_edge, patch_edge + Rim);
  }
};

}  // namespace on_cpu
}  // namespace squall
