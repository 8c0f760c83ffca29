#pragma once

#include "amr/multigrid/kernels/block_access.hpp"

namespace squall {

template <class T, int Dim>
struct CoarsenWeightsKernel : KernelShape<BlockShape<Dim, false>::threads> {
  using Job = WeightJob;
  using Shape = BlockShape<Dim, false>;
  using Threads = typename Shape::Threads;
  static constexpr int fields = WeightBlocks::fields(Dim);
  /// On coarse levels a solid conducts a little. Its cells then take on the values around them, and
  /// interpolation need not know of bodies.
  static constexpr T least_face = 1e-5;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const Block& block = job.blocks[item];
    const Shape shape(job.shape);
    const int cells = shape[0] * shape[1] * shape[2];
    const int number = job.is_finest ? job.weights.number(block.slot) : block.slot;
    const T* fine = job.weights.block<T>(greater(number, 0), Dim, cells);
    const auto plain = [](int field)
                           SQUALL_LAMBDA { return field == WeightBlocks::sink(Dim) ? T{0} : T{1}; };
    if (!job.is_finest) {
      bool differs = false;
      Threads::each(fields * cells,
                    [&](int i) SQUALL_LAMBDA { differs = differs || fine[i] != plain(i / cells); });
      differs = Threads::vote(differs);
      Threads::each(1, [&](int /*unused*/) SQUALL_LAMBDA {
        job.weights.numbers[block.slot] = differs ? block.slot : WeightBlocks::plain;
      });
    }

    const Index& next = job.next_shape;
    const Index& halved = block.halved;
    const int next_cells = next[0] * next[1] * next[2];
    T* coarse = job.next.block<T>(block.parent, Dim, next_cells) +
                (block.corner[0] + next[0] * (block.corner[1] + next[1] * block.corner[2]));
    SQUALL_ROLLED for (int field = 0; field < fields; ++field) {
      const auto mean = [&](const Index& cell) SQUALL_LAMBDA {
        if (number < 0) return number == WeightBlocks::plain ? plain(field) : T{0};
        T sum = 0;
        SQUALL_UNROLL for (int child = 0; child < 1 << Dim; ++child) {
          const auto along = [&](int axis) SQUALL_LAMBDA {
            const int upper = axis == field / 2 && axis < Dim ? field : child >> axis;
            return (cell[axis] << halved[axis]) + (upper & halved[axis]);
          };
          sum += fine[field * cells + shape.offset(along(0), along(1), along(2))];
        }
        return sum / (1 << Dim);
      };
      // A sink is a wall at half a cell's distance, which doubles.
      const T factor = field == WeightBlocks::sink(Dim) && halved[0] + halved[1] + halved[2] == Dim
                           ? T(0.5)
                           : T{1};
      const T least = field < 2 * Dim ? least_face : 0;
      Threads::each(shape[0] >> halved[0], shape[1] >> halved[1], shape[2] >> halved[2],
                    [&](int x, int y, int z) SQUALL_LAMBDA {
                      coarse[field * next_cells + x + next[0] * (y + next[1] * z)] =
                          greater(factor * mean({x, y, z}), least);
                    });
    }
  }
};

}  // namespace squall
