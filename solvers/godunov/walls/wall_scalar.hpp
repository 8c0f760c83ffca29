// One scalar near walls. It follows the gas's mass through the fluxes and the redistribution, so a
// uniform one stays uniform.
#pragma once

#include "solvers/godunov/walls/wall_field.hpp"

namespace squall {

template <class Gas>
class WallScalar : WallField<Gas, 1> {
  using Base = WallField<Gas, 1>;
  using Base::dim;
  using Base::field;
  using Base::job;
  using Base::members;
  using Base::sides;
  using Base::table;
  using typename Base::Entries;
  using typename Base::Item;
  using typename Base::Slopes;
  using typename Base::T;
  using typename Base::Threads;
  using typename Base::V;

 public:
  SQUALL_INLINE WallScalar(const WallPatch<Gas>& place, int scalar)
      : Base(place, place.table.scalar, Gas::count + scalar), scalar_(scalar) {}

  SQUALL_INLINE void run() const {
    Threads::sync();
    this->fetch([&](const Item& amount, int first) SQUALL_LAMBDA {
      return reciprocal(of_gas(table.gas.stored).get(first)[0]) * amount;
    });
    Threads::sync();
    this->each_run(table.slopes, [&](const Entries& cells) SQUALL_LAMBDA { predict(cells); });
    Threads::sync();
    SQUALL_ROLLED for (int axis = 0; axis < dim; ++axis) {
      this->each_run(table.faces[axis],
                     [&](const Entries& faces) SQUALL_LAMBDA { solve(faces, axis); });
    }
    this->fetch_rim_fluxes([&](const Index& cell, int axis, int /*v*/) SQUALL_LAMBDA {
      return this->kept(job.scalar_fluxes, cell)[scalar_ * dim + axis];
    });
    Threads::sync();
    this->each_run(table.sums, [&](const Entries& sums) SQUALL_LAMBDA {
      field(&FieldColumns::sums).set(sums.first, this->inflow(sums, [](int /*axis*/) SQUALL_LAMBDA {
        return Item{};
      }));
    });
    Threads::sync();
    this->each_run(table.groups,
                   [&](const Entries& groups) SQUALL_LAMBDA { redistribute(groups); });
    Threads::sync();
    this->each_run(table.results, [&](const Entries& results) SQUALL_LAMBDA {
      this->scatter(results, this->result(results),
                    [&](const Index& cell) SQUALL_LAMBDA { return this->patch.next().at(cell); });
    });
  }

 private:
  [[nodiscard]] SQUALL_INLINE Values<T, 1> of_gas(const Columns& columns) const {
    return this->template values<1>(columns);
  }

  /// How far a fraction lies from its nearer bound.
  [[nodiscard]] SQUALL_INLINE V room(V fraction) const {
    const ScalarBounds& bounds = job.bounds[scalar_];
    return greater(
        lesser(fraction - static_cast<T>(bounds.lower), static_cast<T>(bounds.upper) - fraction),
        V{});
  }

  SQUALL_INLINE void predict(const Entries& cells) const {
    const Entries shapes = this->shapes(cells.first);
    const Item own = field(&FieldColumns::primitive).get(cells.first);
    const Slopes slopes = this->limited(shapes, this->fit(cells, own));
    const auto drift = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
      return T(0.5) * this->dt_dx * of_gas(table.midway)[1 + axis].get(cells.first)[0];
    });
    const auto to_face = [&](int side) SQUALL_LAMBDA {
      return change_along(shapes.vector(ShapeEntry::to_face + 3 * side) - drift, slopes);
    };
    V farthest{};
    SQUALL_ROLLED for (int side = 0; side < sides; ++side) farthest =
        greater(farthest, magnitude(to_face(side)[0]));
    const V factor = job.flat_scalars ? V{} : factor_within(farthest, T(0.5) * room(own[0]));
    SQUALL_ROLLED for (int side = 0; side < sides; ++side) field(&FieldColumns::states)[side].set(
        cells.first, own + factor * to_face(side));
    this->keep_slopes(cells.first, factor * slopes);
  }

  SQUALL_INLINE void solve(const Entries& faces, int axis) const {
    const int first = this->first_flux(axis) + faces.first;
    const V mass = of_gas(table.gas.fluxes).get(first)[0];
    const Item left =
        field(&FieldColumns::states)[2 * axis + 1].gather(faces.numbers(FaceEntry::left));
    const Item right =
        field(&FieldColumns::states)[2 * axis].gather(faces.numbers(FaceEntry::right));
    field(&FieldColumns::fluxes).set(first, mass * choose(mass > 0, left, right));
  }

  SQUALL_INLINE void redistribute(const Entries& groups) const {
    const auto pool = this->pooled(groups);
    const auto density = [&](int k) SQUALL_LAMBDA {
      return of_gas(table.densities)[k].get(groups.first)[0];
    };
    const V mean_density = density(members);
    const V fraction = (pool.base[0] + pool.change[0]) * reciprocal(mean_density);
    const auto deviation = [&](int k) SQUALL_LAMBDA {
      return change_along(groups.vector(GroupEntry::offset + 3 * k), pool.slopes)[0];
    };
    V farthest{};
    SQUALL_ROLLED for (int k = 0; k < members; ++k) farthest =
        greater(farthest, magnitude(deviation(k)));
    const V scale = mean_density * factor_within(farthest, T(0.25) * room(fraction));
    SQUALL_ROLLED for (int k = 0; k < members; ++k) this->hand_back(
        groups, k, pool, {{fraction * (density(k) - mean_density) + scale * deviation(k)}});
  }

  int scalar_;
};

}  // namespace squall
