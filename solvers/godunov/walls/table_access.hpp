// How kernels read a `WallTable`. A thread takes a run of entries, one for each of its lanes.
#pragma once

#include "amr/kernels/work_access.hpp"
#include "solvers/godunov/kernels/fluidity.hpp"
#include "solvers/godunov/walls/wall_jobs.hpp"

namespace squall {

/// A run of a list's entries.
template <class T, int Dim>
struct Run {
  const int* integers;
  const T* reals;
  int length;
  int first;

  /// One for each lane.
  [[nodiscard]] SQUALL_INLINE const int* numbers(int column) const {
    return integers + column * length;
  }
  [[nodiscard]] SQUALL_INLINE Lanes<T> real(int column) const {
    return load_constant(reals + column * length);
  }
  [[nodiscard]] SQUALL_INLINE Vec<Lanes<T>, Dim> vector(int column) const {
    return make_vec<Dim>([&](int axis) SQUALL_LAMBDA { return real(column + axis); });
  }
};

/// Columns of working memory, taken `N` at a time.
template <class T, int N>
struct Values {
  using Item = Vec<Lanes<T>, N>;

  T* data;
  int length;

  /// The next `N` columns, `steps` times over.
  [[nodiscard]] SQUALL_INLINE Values operator[](int steps) const {
    return {data + steps * N * length, length};
  }

  [[nodiscard]] SQUALL_INLINE Item get(int first) const {
    return make_vec<N>([&](int v) SQUALL_LAMBDA { return load(data + v * length + first); });
  }
  SQUALL_INLINE void set(int first, const Item& item) const {
    SQUALL_UNROLL for (int v = 0; v < N; ++v) store(data + v * length + first, item[v]);
  }
  [[nodiscard]] SQUALL_INLINE Item gather(const int* numbers) const {
    Item item{};
    SQUALL_UNROLL for (int i = 0; i < lane_count<T>; ++i) {
      const T* entry = data + numbers[i];
      SQUALL_UNROLL for (int v = 0; v < N; ++v) set_lane(item[v], i, entry[v * length]);
    }
    return item;
  }
};

/// The change along `way` of values with these slopes.
template <class V, int N, int Dim>
SQUALL_INLINE Vec<V, N> change_along(const Vec<V, Dim>& way, const Vec<Vec<V, N>, Dim>& slopes) {
  Vec<V, N> change = way[0] * slopes[0];
  SQUALL_UNROLL for (int axis = 1; axis < Dim; ++axis) change = change + way[axis] * slopes[axis];
  return change;
}

template <int Dim, class T, int N>
SQUALL_INLINE auto gather_slopes(const Values<T, N>& slopes, const int* cells) {
  return make_vec<Dim>([&](int axis) SQUALL_LAMBDA { return slopes[axis].gather(cells); });
}

/// The factor, at most 1, that keeps `change` within `room`. Neither is negative.
template <class V>
SQUALL_INLINE V factor_within(V change, V room) {
  const V ratio = room * reciprocal(change);
  return change > room ? lesser(ratio, V{} + 1) : V{} + 1;
}

/// One patch of a `WallJob`.
template <class GasType>
struct WallPatch {
  using Gas = GasType;
  using T = typename Gas::Real;
  using V = Lanes<T>;
  static constexpr int dim = Gas::dimension;
  static constexpr int count = Gas::count;
  static constexpr int sides = 2 * dim;
  static constexpr int members = 1 << dim;
  static constexpr int threads = dim == 3 ? 256 : 64;
  using Threads = Group<threads>;
  using Entries = Run<T, dim>;
  using State = Vec<V, count>;
  using Vector = Vec<V, dim>;

  const WallJob& job;
  const WallTable& table;
  PatchAccess<T> patch;
  int item;
  T* work;
  T dt_dx;

  SQUALL_INLINE WallPatch(const WallJob& of, int number)
      : job(of),
        table(of.tables[number]),
        patch{of.mesh, of.mesh.patches[of.patch_at(of.first_patch + number)], dim},
        item(number),
        work(static_cast<T*>(of.work) + (table.work_before - of.tables[0].work_before)),
        dt_dx(static_cast<T>(of.dt_over_dx[patch.patch.location.level])) {}

  [[nodiscard]] SQUALL_INLINE Gas gas() const { return gas_of<Gas>(job); }
  [[nodiscard]] SQUALL_INLINE bool is_viscous() const { return job.viscosity_over_dx > 0; }
  [[nodiscard]] SQUALL_INLINE V viscosity(V temperature) const {
    return viscosity_over_dx<T>(job, patch.patch.location.level) *
           relative_viscosity(constants_of<T>(job).transport, temperature);
  }

  [[nodiscard]] SQUALL_INLINE Entries run(const WallList& list, int first) const {
    return {table.integers + list.integers + first,
            static_cast<const T*>(table.reals) + list.reals + first, list.length, first};
  }
  template <class F>
  SQUALL_INLINE void each_run(const WallList& list, F f) const {
    Threads::template each_run<lane_count<T>>(
        list.length, [&](int first) SQUALL_LAMBDA { f(run(list, first)); });
  }
  [[nodiscard]] SQUALL_INLINE Entries shapes(int first_cell) const {
    return run(table.shapes, lesser(first_cell, table.shapes.length - lane_count<T>));
  }
  [[nodiscard]] SQUALL_INLINE Index place(int cell) const {
    return unpacked(table.integers[table.cells.integers + cell]);
  }

  template <int N>
  [[nodiscard]] SQUALL_INLINE Values<T, N> values(const Columns& columns) const {
    return {work + columns.first, columns.length};
  }
  /// What a sweep has left in `blocks`.
  [[nodiscard]] SQUALL_INLINE CellRef<T> kept(const WorkBlocks& blocks, const Index& cell) const {
    return work_slab<T>(blocks, item, dim, blocks.rim).at(cell);
  }
};

}  // namespace squall
