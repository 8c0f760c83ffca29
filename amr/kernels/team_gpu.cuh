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
    // Spare threads get spare columns, further out.
    static_assert(Dim == 1 || Layout::columns == Layout::threads || Rim > Reach + 1);
    if (const int spare = member - Layout::columns;
        Layout::columns < Layout::threads && spare >= 0) {
      x_ = spare < edge ? high + 1 : low - 1;
      y_ = Dim > 1 ? spare % edge : 0;
    }
  }

  SQUALL_INLINE void sync() const { Threads::sync(); }

  template <class F>
  SQUALL_INLINE void each(const Rect& rect, F f) const {
    each_singly(rect, [&](int x, int y) { f(column(x, y)); });
  }

  template <class F>
  SQUALL_INLINE void all(const Rect& rect, F f) const {
    if constexpr (Dim == 1) {
      each(rect, f);
    } else {
      f(column(x_, y_));
    }
  }

  template <class F>
  SQUALL_INLINE void other_corners(F f) const {
    constexpr Rect rect = Layout::grown(1);
    const int corner = Threads::member() - (Layout::columns - 4);
    if (Dim > 1 && !Corners && corner >= 0) {
      f(column(corner % 2 == 0 ? rect.x0 : rect.x1 - 1, corner < 2 ? rect.y0 : rect.y1 - 1));
    }
  }

  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    if (Threads::member() < edge * core_rows) f(column(x_, y_), Threads::member());
  }

  template <class F>
  SQUALL_INLINE void each_singly(const Rect& rect, F f) const {
    if (x_ >= rect.x0 && x_ < rect.x1 && y_ >= rect.y0 && y_ < rect.y1) f(x_, y_);
  }

  static SQUALL_SHARED constexpr int work_rim(int used) { return used; }

  template <int Used>
  SQUALL_INLINE int work_offset(int c) const {
    constexpr int row = patch_edge + 2 * Used;
    return c % Layout::pitch - Rim + Used + (Dim > 1 ? (c / Layout::pitch - Rim + Used) * row : 0);
  }
  SQUALL_INLINE int private_offset(int /*column*/) const { return Threads::member(); }
  SQUALL_INLINE bool is_spare() const {
    return Layout::columns < Layout::threads && Threads::member() >= Layout::columns;
  }

  template <class Source, class Plane>
  SQUALL_INLINE void fetch(const Source& source, int z, Plane& plane,
                           int last = Plane::count - 1) const {
    // A work block may have any alignment.
    constexpr int width = std::is_same_v<Source, typename Layout::Slabs> ? pair : 1;
    each_loaded<width>([&](int c) {
      const auto cell =
          Layout::cell_in(source, c % Layout::pitch - Rim, c / Layout::pitch - Layout::y_rim, z);
      SQUALL_UNROLL for (int v = 0; v < Plane::count; ++v) {
        __pipeline_memcpy_async(&plane.values[v][c], &cell[v + 1 < Plane::count ? v : last],
                                width * sizeof(T));
      }
    });
    __pipeline_commit();
  }

  SQUALL_INLINE void receive() const { __pipeline_wait_prior(0); }

  template <class Plane, class F>
  SQUALL_INLINE void convert(Plane& plane, F f) const {
    struct alignas(pair * sizeof(T)) Run {
      T values[pair];
    };
    receive();
    each_loaded<pair>([&](int c) {
      const auto run = [&](int v) -> Run& { return *reinterpret_cast<Run*>(&plane.values[v][c]); };
      auto runs = make_vec<Plane::count>([&](int v) { return run(v); });
      SQUALL_UNROLL for (int i = 0; i < pair; ++i) {
        const auto state = f(make_vec<Plane::count>([&](int v) { return runs[v].values[i]; }));
        SQUALL_UNROLL for (int v = 0; v < Plane::count; ++v) runs[v].values[i] = state[v];
      }
      SQUALL_UNROLL for (int v = 0; v < Plane::count; ++v) run(v) = runs[v];
    });
  }

 private:
  // Copies of 16 bytes bypass the first-level cache, which then keeps what spills from registers.
  static constexpr int pair = Rim % 2 == 0 ? 2 : 1;

  // The last threads go first, and go twice if some must: they have the least else to do.
  template <int Width, class F>
  SQUALL_INLINE void each_loaded(F f) const {
    constexpr int runs = Layout::plane_size / Width;
    static_assert(runs <= 2 * Layout::threads);
    const int run = Layout::threads - 1 - Threads::member();
    if (Layout::threads <= runs || run < runs)
      f(Width * (Layout::threads <= runs ? Threads::member() : runs - 1 - run));
    if (Layout::threads < runs && run < runs - Layout::threads) f(Width * (runs - 1 - run));
  }

  int x_;
  int y_;
};

}  // namespace on_gpu
}  // namespace squall
