// Finds where the flow asks for cells.
#pragma once

#include "amr/kernels/demand.hpp"
#include "amr/kernels/team.hpp"
#include "solvers/godunov/kernels/fluidity.hpp"

namespace squall {

template <class Gas>
using TagTeam = Team<typename Gas::Real, Gas::dimension, 1>;

template <class Gas>
struct TagScratch {
  /// Three planes in use, and one on its way.
  std::array<typename TagTeam<Gas>::template Plane<Gas::count>, Gas::dimension == 3 ? 4 : 1> ring;
  typename TagTeam<Gas>::Slabs slabs;
};

template <class Gas>
struct TagKernel : KernelShape<TagTeam<Gas>::threads, TagScratch<Gas>, 3> {
  using Job = TagJob;
  using T = typename Gas::Real;
  using Crew = TagTeam<Gas>;
  using V = typename Crew::V;
  using State = Vec<V, Gas::count>;
  static constexpr int dim = Gas::dimension;

  static SQUALL_INLINE void run(const Job& job, int item, TagScratch<Gas>& scratch) {
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[item], dim};
    const Fluidity<T> fluid(job, item);
    if (fluid.kind == PatchKind::solid) return;
    const Gas gas = gas_of<Gas>(job);
    const Crew team;
    const auto plane = [&](int z) SQUALL_LAMBDA -> auto& {
      return scratch.ring[dim == 3 ? z & 3 : 0];
    };
    // A scalar takes the place of the pressure.
    const bool on_scalar = job.scalar_weight > 0;
    const int last = on_scalar ? Gas::count + job.scalar : Gas::last;
    const auto to_primitive = [&](const State& u) SQUALL_LAMBDA {
      State w = gas.primitive(u);
      if (on_scalar) w[Gas::last] = u[Gas::last] * reciprocal(u[0]);
      return w;
    };
    const auto cells_per_speed = static_cast<T>(
        job.horizon * job.speed_unit / job.mesh.box.spacing(0, patch.patch.location.level));
    constexpr int ahead = dim == 3 ? 1 : 0;
    constexpr int planes = dim == 3 ? patch_edge : 1;
    Crew::find_slabs(patch, scratch.slabs);
    team.sync();
    for (int z = -ahead; z <= ahead; ++z) team.fetch(scratch.slabs, z, plane(z), last);
    for (int z = -ahead; z < ahead; ++z) team.convert(plane(z), to_primitive);

    Demand demand = 0;
    SQUALL_ROLLED for (int z = 0; z < planes; ++z) {
      team.convert(plane(z + ahead), to_primitive);
      team.sync();
      if (z + 1 < planes) team.fetch(scratch.slabs, z + 2, plane(z + 2), last);
      team.each_cell([&](int c, int offset) SQUALL_LAMBDA {
        const State w = plane(z).get(c);
        V score = score_of(job, w, make_vec<dim>([&](int axis) SQUALL_LAMBDA {
                             if (axis == 2) return plane(z + 1).get(c) - plane(z - 1).get(c);
                             return plane(z).get(c + Crew::step(axis)) -
                                    plane(z).get(c - Crew::step(axis));
                           }));
        const Index cell{offset % patch_edge, offset / patch_edge, z};
        if (fluid.kind == PatchKind::cut) score = is_clear(fluid.block, cell) ? score : V{};
        if (!any(score > T(keep_level_above))) return;
        const V lead = (on_scalar ? V{} : gas.sound_speed(w)) + static_cast<T>(job.speed_gain);
        const auto travel = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
          return by_aspect(job, axis, cells_per_speed * (magnitude(w[1 + axis]) + lead));
        });
        demand |= demand_of_run(cell, score, travel);
      });
    }
    add_demand(job.demands + item, demand);
  }

 private:
  /// Whether a measure reads fluid alone.
  static SQUALL_INLINE auto is_clear(const CutBlock<T>& block, const Index& cell) {
    V least = V{} + 1;
    SQUALL_UNROLL for (int side = 0; side < 2 * dim; ++side) least =
        lesser(least, load(&block.open(side / 2, shifted(cell, side / 2, side % 2))));
    return least > 0;
  }

  /// The largest measure over its threshold, from the central differences along each axis.
  static SQUALL_INLINE V score_of(const Job& job, const State& w, const Vec<State, dim>& across) {
    V score{};
    const auto watch = [&](int v, double weight, V scale) SQUALL_LAMBDA {
      if (weight == 0) return;
      V steepest = magnitude(across[0][v]);
      SQUALL_UNROLL for (int axis = 1; axis < dim; ++axis) steepest =
          greater(steepest, magnitude(across[axis][v]));
      score = greater(score, static_cast<T>(0.5 * weight) * steepest * reciprocal(scale));
    };
    watch(0, job.density_weight, w[0]);
    watch(Gas::last, job.pressure_weight, w[Gas::last]);
    watch(Gas::last, job.scalar_weight, V{} + 1);
    if (job.vorticity_weight > 0) {
      V square{};
      SQUALL_UNROLL for (int a = 1; a < dim; ++a) {
        SQUALL_UNROLL for (int b = 0; b < a; ++b) {
          const V curl = by_aspect(job, a, across[a][1 + b]) - by_aspect(job, b, across[b][1 + a]);
          square += curl * curl;
        }
      }
      score = greater(score, static_cast<T>(0.5 * job.vorticity_weight) * square_root(square));
    }
    return score;
  }
};

}  // namespace squall
