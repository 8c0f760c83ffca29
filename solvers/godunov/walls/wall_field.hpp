// The stages at walls that are the same for the gas and for a scalar.
#pragma once

#include "solvers/godunov/walls/table_access.hpp"

namespace squall {

template <class Gas, int N>
class WallField : protected WallPatch<Gas> {
  using Base = WallPatch<Gas>;

 protected:
  using Base::dim;
  using Base::members;
  using Base::sides;
  using Base::table;
  using typename Base::Entries;
  using typename Base::T;
  using typename Base::Threads;
  using typename Base::V;
  using Item = Vec<V, N>;
  using Slopes = Vec<Item, dim>;

  SQUALL_INLINE WallField(const Base& base, const FieldColumns& columns, int first_variable)
      : Base(base), columns_(columns), first_variable_(first_variable) {}

  [[nodiscard]] SQUALL_INLINE Values<T, N> field(Columns FieldColumns::*which) const {
    return this->template values<N>(columns_.*which);
  }

  /// `primitive(stored, first cell)` converts a run.
  template <class Convert>
  SQUALL_INLINE void fetch(Convert primitive) const {
    this->each_run(table.cells, [&](const Entries& cells) SQUALL_LAMBDA {
      Item stored{};
      SQUALL_UNROLL for (int i = 0; i < lane_count<T>; ++i) {
        const CellRef<const T> cell =
            this->patch.cell(unpacked(cells.numbers(CellEntry::place)[i]));
        SQUALL_UNROLL for (int v = 0; v < N; ++v) set_lane(stored[v], i, cell[first_variable_ + v]);
      }
      field(&FieldColumns::stored).set(cells.first, stored);
      field(&FieldColumns::primitive).set(cells.first, primitive(stored, cells.first));
    });
  }

  /// A gradient, and how far the neighbours lie below and above the cell.
  struct Fit {
    Slopes gradient;
    Item lowest;
    Item highest;
  };

  [[nodiscard]] SQUALL_INLINE Fit fit(const Entries& cells, const Item& own) const {
    const Entries shapes = this->shapes(cells.first);
    Fit found{};
    SQUALL_ROLLED for (int side = 0; side < sides; ++side) {
      const Item change =
          field(&FieldColumns::primitive).gather(cells.numbers(SlopeEntry::neighbor + side)) - own;
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) found.gradient[axis] =
          found.gradient[axis] + shapes.real(ShapeEntry::weight + 3 * side + axis) * change;
      SQUALL_UNROLL for (int v = 0; v < N; ++v) {
        found.lowest[v] = lesser(found.lowest[v], change[v]);
        found.highest[v] = greater(found.highest[v], change[v]);
      }
    }
    return found;
  }

  /// Keeps the values half way to the neighbours within the neighbours' range. That spares any
  /// linear profile, and is the MC limiter along one axis.
  [[nodiscard]] SQUALL_INLINE Slopes limited(const Entries& shapes, const Fit& found) const {
    Item fall{};
    Item rise{};
    SQUALL_ROLLED for (int side = 0; side < sides; ++side) {
      const Item change =
          change_along(shapes.vector(ShapeEntry::half_way + 3 * side), found.gradient);
      SQUALL_UNROLL for (int v = 0; v < N; ++v) {
        fall[v] = lesser(fall[v], change[v]);
        rise[v] = greater(rise[v], change[v]);
      }
    }
    Slopes slopes;
    SQUALL_UNROLL for (int v = 0; v < N; ++v) {
      // Without slack, round-off along a wall would flatten the slope towards it.
      const V slack = T(1.0 / 32) * (found.highest[v] - found.lowest[v]);
      const V factor = lesser(factor_within(rise[v], found.highest[v] + slack),
                              factor_within(-fall[v], slack - found.lowest[v]));
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) slopes[axis][v] =
          factor * found.gradient[axis][v];
    }
    return slopes;
  }

  SQUALL_INLINE void keep_slopes(int first_cell, const Slopes& slopes) const {
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) field(&FieldColumns::slopes)[axis].set(
        first_cell, slopes[axis]);
  }

  [[nodiscard]] SQUALL_INLINE int first_flux(int axis) const {
    int first = 0;
    for (int before = 0; before < axis; ++before) first += table.faces[before].length;
    return first;
  }

  /// `kept(cell, axis, variable)` is a sweep's flux through a lower face.
  template <class Kept>
  SQUALL_INLINE void fetch_rim_fluxes(Kept kept) const {
    const Values<T, N> fluxes = field(&FieldColumns::fluxes);
    T* first = fluxes.data + first_flux(dim);
    Threads::each(table.rim_faces.length, [&](int number) SQUALL_LAMBDA {
      const Entries face = this->run(table.rim_faces, number);
      const Index cell = unpacked(*face.numbers(RimFaceEntry::place));
      SQUALL_UNROLL for (int v = 0; v < N; ++v) first[v * fluxes.length + number] =
          kept(cell, *face.numbers(RimFaceEntry::axis), v);
    });
  }

  /// What enters through the faces in a step. `at_rest(axis)` is taken off each flux.
  template <class AtRest>
  [[nodiscard]] SQUALL_INLINE Item inflow(const Entries& sums, AtRest at_rest) const {
    Item net{};
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      const auto through = [&](int side) SQUALL_LAMBDA {
        const V area = sums.real(SumEntry::area + side);
        const Item flux = field(&FieldColumns::fluxes).gather(sums.numbers(SumEntry::face + side));
        return choose(area > 0, area * (flux - at_rest(axis)), Item{});
      };
      net = net + (through(2 * axis) - through(2 * axis + 1));
    }
    return this->dt_dx * net;
  }

  [[nodiscard]] SQUALL_INLINE Item member(const Entries& groups, int k) const {
    return field(&FieldColumns::stored).gather(groups.numbers(GroupEntry::cell + k));
  }

  /// A neighbourhood after the step. Nothing is divided by a small cell's volume.
  struct Pool {
    Item base;    ///< its first member before the step
    Item change;  ///< from that to its mean
    Slopes slopes;
  };

  [[nodiscard]] SQUALL_INLINE Pool pooled(const Entries& groups) const {
    Pool pool{member(groups, 0), {}, {}};
    SQUALL_ROLLED for (int k = 0; k < members; ++k) {
      const V share = groups.real(GroupEntry::share + k);
      const Item entered = field(&FieldColumns::sums).gather(groups.numbers(GroupEntry::sum + k));
      pool.change = pool.change + share * (member(groups, k) - pool.base) +
                    groups.real(GroupEntry::gain + k) * entered;
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) pool.slopes[axis] =
          pool.slopes[axis] +
          groups.real(GroupEntry::say + k) *
              field(&FieldColumns::slopes)[axis].gather(groups.numbers(GroupEntry::cell + k));
    }
    return pool;
  }

  /// Member `k` is to become the neighbourhood's mean plus `deviation`.
  SQUALL_INLINE void hand_back(const Entries& groups, int k, const Pool& pool,
                               const Item& deviation) const {
    field(&FieldColumns::changes)
        .set(k * groups.length + groups.first,
             (pool.base - member(groups, k)) + (pool.change + deviation));
  }

  [[nodiscard]] SQUALL_INLINE Item result(const Entries& results) const {
    Item change = results.real(ResultEntry::gain) *
                  field(&FieldColumns::sums).gather(results.numbers(ResultEntry::sum));
    for (int k = 0; k < table.links; ++k) {
      const V weight = results.real(ResultEntry::weight + k);
      if (!any(weight > 0)) break;
      const Item handed =
          field(&FieldColumns::changes).gather(results.numbers(ResultEntry::link + k));
      change = choose(weight > 0, change + weight * handed, change);
    }
    return field(&FieldColumns::stored).gather(results.numbers(ResultEntry::cell)) + change;
  }

  /// `cell_in(place)` is where a lane goes.
  template <class Target>
  SQUALL_INLINE void scatter(const Entries& results, const Item& values, Target cell_in) const {
    SQUALL_UNROLL for (int i = 0; i < lane_count<T>; ++i) {
      const CellRef<T> cell = cell_in(this->place(results.numbers(ResultEntry::cell)[i]));
      SQUALL_UNROLL for (int v = 0; v < N; ++v) cell[first_variable_ + v] = lane(values[v], i);
    }
  }

 private:
  const FieldColumns& columns_;
  int first_variable_;
};

}  // namespace squall
