// The weights of the pressure's and the viscosity's equations in cut patches.
#pragma once

#include "solvers/projection/kernels/wall_cell.hpp"

namespace squall {

/// The pressure's weights are the open parts of faces and cells. At a slip wall the viscosity's are
/// too. A wall that the fluid sticks to cuts the line between two centres instead, and the velocity
/// falls to 0 at that point (Gibou and others 2002).
template <class T, int Dim>
struct WeighKernel : KernelShape<256> {
  using Job = WeighJob;
  using Threads = Group<threads>;
  static constexpr int cells = cells_in_patch(Dim);

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const int number = job.patches[item];
    const std::ptrdiff_t slot = job.mesh.patches[number].slot();
    const int absent_or_plain =
        job.kind == PatchKind::solid ? WeightBlocks::absent : WeightBlocks::plain;
    Threads::each(1, [&](int /*unused*/) SQUALL_LAMBDA {
      job.walls.flow.numbers[slot] = job.kind == PatchKind::cut ? item : absent_or_plain;
    });
    if (job.kind == PatchKind::solid) {
      const int count = job.mesh.variables * cells;
      for (void* pool : job.pools)
        Threads::each(count,
                      [&](int i) SQUALL_LAMBDA { static_cast<T*>(pool)[slot * count + i] = 0; });
    }
    if (job.kind != PatchKind::cut) return;
    Threads::each(cells, [&](int offset) SQUALL_LAMBDA {
      weigh(job, job.cuts.block<T>(number), item, offset);
    });
  }

 private:
  static SQUALL_INLINE void weigh(const Job& job, const CutBlock<T>& cut, int item, int offset) {
    const Index cell = cell_of(offset);
    const int level = job.mesh.patches[job.patches[item]].location.level;
    const T on_wall = nearest_wall<T> * static_cast<T>(job.mesh.box.spacing(0, level));
    const auto sticks = [&](const Index& at)
                            SQUALL_LAMBDA { return job.sticks && cut.no_slip(at) != 0; };
    const auto is_pinned = [&](const Index& at) SQUALL_LAMBDA {
      return sticks(at) && (cut.distance(at) <= on_wall || cut.volume(at) == 0);
    };
    T* flow = job.walls.flow.block<T>(item, Dim, cells) + offset;
    T* friction = job.walls.friction.block<T>(item, Dim, cells) + offset;
    bool is_regular = true;
    T widest = 0;
    T sink = 0;
    SQUALL_UNROLL for (int face = 0; face < 2 * Dim; ++face) {
      const int axis = face / 2;
      const int out = 2 * (face & 1) - 1;
      const Index beyond = shifted(cell, axis, out);
      const T open = cut.open(axis, shifted(cell, axis, face & 1));
      is_regular = is_regular && open == 1 &&
                   cut.open(axis, shifted(beyond, axis, face & 1)) == 1 && !is_pinned(beyond);
      widest = greater(widest, open);
      T link = sticks(cell) || sticks(beyond) ? 1 : open;
      if (is_pinned(cell) || is_pinned(beyond) || (open == 0 && link > 0)) {
        const T distance = cut.distance(cell);
        const T part = cut.distance(beyond) < 0 ? distance / (distance - cut.distance(beyond))
                                                : (open > 0 ? 1 : T(0.5));
        const auto per_spacing = static_cast<T>(job.aspect[axis] * (1 << level));
        sink += per_spacing * per_spacing / greater(part, nearest_wall<T>);
        link = 0;
      }
      flow[face * cells] = open;
      friction[face * cells] = link;
    }
    flow[WeightBlocks::mass(Dim) * cells] = cut.volume(cell);
    flow[WeightBlocks::sink(Dim) * cells] = 0;
    friction[WeightBlocks::mass(Dim) * cells] = sticks(cell) ? 1 : widest;
    friction[WeightBlocks::sink(Dim) * cells] =
        is_pinned(cell) ? FluidWalls::pinning_sink : (widest > 0 ? sink : 0);
    static_cast<T*>(job.walls.regular)[std::ptrdiff_t{item} * cells + offset] =
        is_regular && !is_pinned(cell) ? 1 : 0;
  }
};

}  // namespace squall
