// See team_cpu.hpp for what each function means.
#pragma once

#include <cuda_pipeline.h>

#include "amr/kernels/team_layout.hpp"

namespace squall {
inline namespace on_gpu {

template <class T, int Dim, int Rim, int Reach = 0, bool Corners = false>
struct Team : TeamLayout<T, Dim, Rim, Reach, Corners> {
  using Layout = TeamLayout<T, Dim, Rim, Reach, Corners>;
  using Layout::column;
  using Threads = Group<Layout::threads>;
  static constexpr int edge = Layout::core_edge;
  static constexpr int core_rows = Dim > 1 ? edge : 1;

  template <int Count>
  struct Private {
    Vec<T, Count> state;

    SQUALL_INLINE Vec<T, Count> get(int /*column*/) const { return state; }
    SQUALL_INLINE void set(int /*column*/, const Vec<T, Count>& value) { state = value; }
  };

  // The core's columns come first, so that they fill whole warps. Then come the upper sides, which
  // also solve Riemann problems, the lower sides, and the corners.
  SQUALL_INLINE Team() {
    constexpr int low = -Reach - 1;
    constexpr int high = patch_edge + Reach;
    const int member = Threads::member();
    const int along = member % edge - Reach;
    const int side = member / edge - core_rows;
    if constexpr (Dim == 1) {
      x_ = member == edge + 1 ? low : member - Reach;
      y_ = 0;
    } else {
      x_ = side == 0 ? high : (side == 2 ? low : along);
      y_ = side < 0 ? member / edge - Reach : (side == 1 ? high : (side == 3 ? low : along));
      if (Corners && side == 4) {
        x_ = member % 2 == 0 ? low : high;
        y_ = member % 4 < 2 ? low : high;
      }
    }
    if (Layout::columns < Layout::threads && member >= Layout::columns) x_ = high + 1;
  }

  SQUALL_INLINE void sync() const { Threads::sync(); }

  template <class F>
  SQUALL_INLINE void each(const Rect& rect, F f) const {
    each_singly(rect, [&](int x, int y) { f(column(x, y)); });
  }

  template <class F>
  SQUALL_INLINE void each_and_corners(const Rect& rect, bool corners, F f) const {
    const int corner = Threads::member() - (Layout::columns - 4);
    bool again = Dim > 1 && corners && corner >= 0;
    each(rect, [&](int c) {
      SQUALL_ROLLED for (;; again = false) {
        f(c);
        if (!again) break;
        c = column(corner % 2 == 0 ? rect.x0 : rect.x1 - 1, corner < 2 ? rect.y0 : rect.y1 - 1);
      }
    });
  }

  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    if (Threads::member() < edge * core_rows) f(column(x_, y_), Threads::member());
  }

  template <class F>
  SQUALL_INLINE void each_singly(const Rect& rect, F f) const {
    if (x_ >= rect.x0 && x_ < rect.x1 && y_ >= rect.y0 && y_ < rect.y1) f(x_, y_);
  }

  SQUALL_INLINE bool is_at(int /*column*/, int axis, int coordinate) const {
    return (axis == 0 ? x_ : y_) == coordinate;
  }

  template <class Source, class Plane>
  SQUALL_INLINE void fetch(const Source& source, int z, Plane& plane,
                           int last = Plane::count - 1) const {
    each_loaded([&](int c) {
      const auto cell =
          Layout::cell_in(source, c % Layout::pitch - Rim, c / Layout::pitch - Layout::y_rim, z);
      SQUALL_UNROLL for (int v = 0; v < Plane::count; ++v) {
        __pipeline_memcpy_async(&plane.values[v][c], &cell[v + 1 < Plane::count ? v : last],
                                sizeof(T));
      }
    });
    __pipeline_commit();
  }

  SQUALL_INLINE void receive() const { __pipeline_wait_prior(0); }

  template <class Plane, class F>
  SQUALL_INLINE void convert(Plane& plane, F f) const {
    receive();
    each_loaded([&](int c) { plane.set(c, f(plane.get(c))); });
  }

 private:
  // A second round goes to the last threads, which have the least else to do.
  template <class F>
  SQUALL_INLINE void each_loaded(F f) const {
    static_assert(Layout::plane_size <= 2 * Layout::threads);
    const int member = Threads::member();
    if (Layout::threads <= Layout::plane_size || member < Layout::plane_size) f(member);
    if (const int c = 2 * Layout::threads - 1 - member; c < Layout::plane_size) f(c);
  }

  int x_;
  int y_;
};

}  // namespace on_gpu
}  // namespace squall
