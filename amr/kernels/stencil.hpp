// A march through a patch, for kernels that make each cell's result from the cells around it.
#pragma once

#include "amr/kernels/team.hpp"

namespace squall {

/// Reads `Count` variables up to `Rim` cells away.
template <class T, int Dim, int Rim, int Count>
struct Stencil {
  using Crew = Team<T, Dim, Rim>;
  using Plane = typename Crew::template Plane<Count>;
  static constexpr int threads = Crew::threads;
  static constexpr int ahead = Dim == 3 ? Rim : 0;
  /// The planes in use, and one on its way.
  static constexpr int ring_size = Dim == 3 ? 2 * Rim + 2 : 1;

  struct Scratch {
    std::array<Plane, ring_size> ring;
    typename Crew::Slabs slabs;
  };

  /// The cells around one, or around each of a run along x.
  struct Around {
    Vec<const Plane*, 2 * ahead + 1> planes;
    int column;

    SQUALL_INLINE Lanes<T> operator()(int variable, const Index& by) const {
      return planes[ahead + by[2]]->get(column + by[0] + Crew::pitch * by[1], variable);
    }
  };

  /// Calls `f(around, offset of the cell in its patch)`. The variables are the patch's first, but
  /// with `last` as the last.
  template <class F>
  static SQUALL_INLINE void march(const PatchAccess<T>& patch, Scratch& scratch, int last, F f) {
    constexpr int planes = Dim == 3 ? patch_edge : 1;
    const Crew team;
    const auto plane = [&](int z) SQUALL_LAMBDA -> Plane& {
      return scratch.ring[(z + ahead) % ring_size];
    };
    Crew::find_slabs(patch, scratch.slabs);
    team.sync();
    SQUALL_ROLLED for (int z = -ahead; z <= ahead; ++z)
        team.fetch(scratch.slabs, z, plane(z), last);
    SQUALL_ROLLED for (int z = 0; z < planes; ++z) {
      team.receive();
      team.sync();
      if (z + 1 < planes) team.fetch(scratch.slabs, z + ahead + 1, plane(z + ahead + 1), last);
      const auto in_use = make_vec<2 * ahead + 1>(
          [&](int i) SQUALL_LAMBDA -> const Plane* { return &plane(z + i - ahead); });
      team.each_cell([&](int column, int offset) SQUALL_LAMBDA {
        f(Around{in_use, column}, offset + z * patch_edge * patch_edge);
      });
    }
  }
};

/// The same view of single cells, read from memory. It is slow, and serves the few on a face.
template <class T>
struct AroundOne {
  const PatchAccess<T>& patch;
  Index cell;

  SQUALL_INLINE T operator()(int variable, const Index& by) const {
    return patch.cell({cell[0] + by[0], cell[1] + by[1], cell[2] + by[2]})[variable];
  }
};

SQUALL_INLINE Index along(int axis, int cells) { return shifted({}, axis, cells); }

}  // namespace squall
