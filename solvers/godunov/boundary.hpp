// Fills the regions outside the domain.
#pragma once

#include "amr/kernels/limiter.hpp"
#include "amr/kernels/point_program.hpp"
#include "solvers/godunov/watch.hpp"

namespace squall {

template <class Gas>
struct BoundaryKernel : KernelShape<32> {
  using Job = BoundaryJob;
  using T = typename Gas::Real;
  using State = Vec<T, Gas::count>;
  static constexpr int dim = Gas::dimension;
  static constexpr int count = Gas::count;
  static constexpr int inside = -1;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const OuterRegion outer = job.regions[item];
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[outer.patch], dim};
    const Location& location = patch.patch.location;
    const Index direction = direction_of(outer.region);
    const auto sides = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
      const int beside = location.index[axis] + direction[axis];
      const bool leaves = beside < 0 || beside >= job.mesh.box.patches(axis, location.level);
      return leaves && !job.mesh.box.periodic[axis] ? 2 * axis + (beside < 0 ? 0 : 1) : inside;
    });
    const CellBox box = region_cells(direction, dim, job.mesh.halo_depth);
    const Slab<T> halo = patch.halo(outer.region);
    Watch<Gas, T> watch;

    Group<threads>::each(
        box.extent[0], box.extent[1], box.extent[2], [&](int x, int y, int z) SQUALL_LAMBDA {
          const Index cell{box.lower[0] + x, box.lower[1] + y, box.lower[2] + z};
          // At an edge or corner each side acts in turn on one cell of the domain.
          Index source = cell;
          int inflow = inside;
          SQUALL_UNROLL for (int axis = dim - 1; axis >= 0; --axis) {
            if (sides[axis] == inside) continue;
            const BoundaryType type = job.sides[sides[axis]].type;
            const int nearest = cell[axis] < 0 ? 0 : patch_edge - 1;
            source[axis] =
                type == BoundaryType::slip ? 2 * nearest + direction[axis] - cell[axis] : nearest;
            if (type == BoundaryType::inflow) inflow = sides[axis];
          }
          State u = inflow == inside
                        ? patch.cell(source).template get<count>()
                        : inflow_state(job, patch, outer.patch, inflow, source, cell, watch);
          SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
            if (sides[axis] != inside && job.sides[sides[axis]].type == BoundaryType::slip) {
              u[1 + axis] = -u[1 + axis];
            }
          }
          halo.at(cell).set(u);
        });
    watch.report(job);
  }

 private:
  /// The given state holds on the side itself. Beyond it the halo continues the slope inside, where
  /// that fits, so that a signal enters at second order.
  static SQUALL_INLINE State inflow_state(const Job& job, const PatchAccess<T>& patch, int number,
                                          int side, const Index& nearest, const Index& cell,
                                          Watch<Gas, T>& watch) {
    const Gas gas = gas_of<Gas>(job);
    const Box& box = job.mesh.box;
    const Location& location = patch.patch.location;
    Point position{};
    Index second = nearest;
    T distance = 0;
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      const int cells = box.patches(axis, location.level) * patch_edge;
      const int index = (location.index[axis] * patch_edge + nearest[axis] + cells) % cells;
      position[axis] = box.coordinate(axis, location.level, index + 0.5);
      if (axis != side / 2) continue;
      position[axis] = side % 2 == 0 ? box.lower[axis] : box.upper[axis];
      second[axis] += side % 2 == 0 ? 1 : -1;
      distance = magnitude(static_cast<T>(cell[axis] - nearest[axis])) - T(0.5);
    }
    const State given = state_at<T, count>(job.sides[side].state, position, job.mesh.time);
    watch.observe(job, given, [&](int /*lane*/) SQUALL_LAMBDA {
      const auto within = [&](int axis) SQUALL_LAMBDA {
        return lesser(greater(nearest[axis], 0), patch_edge - 1);
      };
      return Failure{job.mesh.tick, side, number, offset_of({within(0), within(1), within(2)})};
    });

    const State first_in = gas.primitive(patch.cell(nearest).template get<count>());
    const State second_in = gas.primitive(patch.cell(second).template get<count>());
    const State w = make_vec<count>([&](int v) SQUALL_LAMBDA {
      return given[v] + distance * minmod(2 * (given[v] - first_in[v]), first_in[v] - second_in[v]);
    });
    const auto is_mild = [&](int v)
                             SQUALL_LAMBDA { return 2 * magnitude(w[v] - given[v]) < given[v]; };
    return gas.conserved(choose(is_mild(0) && is_mild(Gas::last), w, given));
  }
};

}  // namespace squall
