// See team_cpu.hpp for what each function means.
#pragma once

#include <cuda_pipeline.h>

#include "amr/kernels/team_layout.hpp"

namespace squall {
inline namespace on_gpu {

template <class T, int Dim, int Count, int Rim>
struct Team : TeamLayout<T, Dim, Count, Rim> {
  using Layout = TeamLayout<T, Dim, Count, Rim>;
  using Layout::column;
  using typename Layout::Plane;
  using typename Layout::Slabs;
  using typename Layout::State;
  using Threads = Group<Layout::threads>;
  static constexpr int interior = patch_edge * Layout::rows;

  struct Private {
    State state;

    SQUALL_INLINE State get(int /*column*/) const { return state; }
    SQUALL_INLINE void set(int /*column*/, const State& value) { state = value; }
  };

  // The patch's own columns fill whole warps. The upper sides, which solve Riemann problems, share
  // one more warp, and the lower sides another.
  SQUALL_INLINE Team() {
    const int member = Threads::member();
    const int along = member % patch_edge;
    const int side = member / patch_edge - Layout::rows;
    if constexpr (Dim == 1) {
      x_ = member == patch_edge + 1 ? -1 : member;
      y_ = member > patch_edge + 1 ? 1 : 0;
    } else {
      x_ = side == 0 ? patch_edge : (side == 2 ? -1 : along);
      y_ = side < 0 ? member / patch_edge : (side == 1 ? patch_edge : (side == 3 ? -1 : along));
    }
  }

  SQUALL_INLINE void sync() const { Threads::sync(); }

  template <class F>
  SQUALL_INLINE void each(const Rect& rect, F f) const {
    each_singly(rect, [&](int x, int y) { f(column(x, y)); });
  }

  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    if (Threads::member() < interior) f(column(x_, y_), Threads::member());
  }

  template <class F>
  SQUALL_INLINE void each_singly(const Rect& rect, F f) const {
    if (x_ >= rect.x0 && x_ < rect.x1 && y_ >= rect.y0 && y_ < rect.y1) f(x_, y_);
  }

  SQUALL_INLINE void fetch(const Slabs& slabs, int z, Plane& plane) const {
    each_loaded([&](int c) {
      const int x = c % Layout::pitch - Rim;
      const int y = c / Layout::pitch - Layout::y_rim;
      const auto cell = slabs[region_of({side_of(x), side_of(y), side_of(z)})].at(x, y, z);
      SQUALL_UNROLL for (int v = 0; v < Count; ++v) {
        __pipeline_memcpy_async(&plane.values[v][c], &cell[v], sizeof(T));
      }
    });
    __pipeline_commit();
  }

  template <class F>
  SQUALL_INLINE void convert(Plane& plane, F f) const {
    __pipeline_wait_prior(0);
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
