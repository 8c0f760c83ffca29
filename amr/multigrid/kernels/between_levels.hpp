// The residual, and the way down to the next level and back.
#pragma once

#include "amr/kernels/tally.hpp"
#include "amr/multigrid/kernels/block_access.hpp"

namespace squall {

/// Calls `f` with 1 or 0 for each axis that is halved or not; as constants in the usual case.
template <int Dim, class F>
SQUALL_INLINE void with_halving(const Block& block, F f) {
  const Index& halved = block.halved;
  if (halved[0] + halved[1] + halved[2] == Dim) {
    f(Constant<1>{}, Constant<(Dim > 1)>{}, Constant<(Dim > 2)>{});
  } else {
    f(halved[0], halved[1], halved[2]);
  }
}

/// The first of the next level's cells that cover a block.
template <class T>
SQUALL_INLINE T* covering_cells(const LevelJob& job, const Block& block) {
  const Index& corner = block.corner;
  return cells_of<T>(job.next, block.parent) +
         (corner[0] + job.next_shape[0] * (corner[1] + job.next_shape[1] * corner[2]));
}

template <class T, class Shape>
SQUALL_INLINE void restrict_block(const LevelJob& job, const Block& block, const T* values) {
  constexpr int dim = Shape::dimension;
  const Shape shape(job.shape);
  T* coarse = covering_cells<T>(job, block);
  const int row = job.next_shape[0];
  const int plane = row * job.next_shape[1];
  with_halving<dim>(block, [&](auto hx, auto hy, auto hz) SQUALL_LAMBDA {
    Shape::each(shape[0] >> hx, shape[1] >> hy, shape[2] >> hz,
                [&](int x, int y, int z) SQUALL_LAMBDA {
                  // Along an axis that is not halved, one cell counts twice.
                  const auto pair = [&](int dy, int dz) SQUALL_LAMBDA {
                    const T* fine = values + shape.offset(0, (y << hy) + dy, (z << hz) + dz);
                    return fine[x * (1 + hx)] + fine[x * (1 + hx) + hx];
                  };
                  T sum = pair(0, 0);
                  if constexpr (dim > 1) sum += pair(hy, 0);
                  if constexpr (dim > 2) sum += pair(0, hz) + pair(hy, hz);
                  coarse[x + row * y + plane * z] = sum * (T{1} / (1 << dim));
                });
  });
}

template <class T, int Dim, bool Full>
struct RestrictKernel : KernelShape<BlockShape<Dim, Full>::threads> {
  using Job = LevelJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const Block& block = job.blocks[item];
    restrict_block<T, BlockShape<Dim, Full>>(job, block, cells_of<const T>(job.right, block.slot));
  }
};

/// Linear, with slopes from within the covering block, so that it needs no halo.
template <class T, int Dim, bool Full>
struct ProlongKernel : KernelShape<BlockShape<Dim, Full>::threads, NoScratch, 4> {
  using Job = LevelJob;
  using Shape = BlockShape<Dim, Full>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const Block& block = job.blocks[item];
    if (job.weights.number(block.slot) == WeightBlocks::absent) return;
    with_halving<Dim>(block, [&](auto hx, auto hy, auto hz) SQUALL_LAMBDA {
      if (job.starts_from_zero) {
        prolong(job, block, hx, hy, hz, [](T /*old*/, T value) SQUALL_LAMBDA { return value; });
      } else {
        const auto drift = static_cast<T>(job.drift);
        prolong(job, block, hx, hy, hz,
                [&](T old, T value) SQUALL_LAMBDA { return old + (value - drift); });
      }
    });
  }

 private:
  /// From `center`, which is that one of `count` cells along the axis.
  static SQUALL_INLINE T to_upper_child(const T* center, int axis, int cell, int count,
                                        int stride) {
    const int below = cell > 0 ? stride : 0;
    const int above = cell < count - 1 ? stride : 0;
    const T factor = below == above ? T(0.125) : T(0.25);
    if (axis > 0) return factor * (center[above] - center[-below]);
    // Whole vectors are loaded first, for which the next level's arrays are padded.
    const T lower = center[-1];
    const T upper = center[1];
    return factor * ((above != 0 ? upper : *center) - (below != 0 ? lower : *center));
  }

  template <class X, class Y, class Z, class Join>
  static SQUALL_INLINE void prolong(const Job& job, const Block& block, X hx, Y hy, Z hz,
                                    Join join) {
    const Shape shape(job.shape);
    const T* coarse = covering_cells<const T>(job, block);
    T* fine = cells_of<T>(job.unknown, block.slot);
    const Index corner = block.corner;
    const Index next = job.next_shape;
    const int plane = next[0] * next[1];
    Shape::each(shape[0] >> hx, shape[1], shape[2], [&](int x, int y, int z) SQUALL_LAMBDA {
      const T* center = coarse + (next[0] * (y >> hy) + plane * (z >> hz)) + x;
      const auto rise = [&](int axis, int cell, int stride) SQUALL_LAMBDA {
        return to_upper_child(center, axis, corner[axis] + cell, next[axis], stride);
      };
      T mean = *center;
      if (Dim > 1 && hy != 0) mean += static_cast<T>(2 * (y & 1) - 1) * rise(1, y / 2, next[0]);
      if (Dim > 2 && hz != 0) mean += static_cast<T>(2 * (z & 1) - 1) * rise(2, z / 2, plane);
      T* cells = fine + shape.offset(0, y, z) + x * (1 + hx);
      if (hx != 0) {
        const T offset = rise(0, x, 1);
        const T lower = join(cells[0], mean - offset);
        cells[1] = join(cells[1], mean + offset);
        cells[0] = lower;
      } else {
        cells[0] = join(cells[0], mean);
      }
    });
  }
};

template <class T, int Dim>
struct ResidualScratch {
  typename BlockEquation<T, BlockShape<Dim, true>>::Scratch equation;
  std::array<T, BlockShape<Dim, true>::most_cells> residuals;
};

/// Measures the finest level's residual, and restricts it.
template <class T, int Dim>
struct ResidualKernel
    : KernelShape<BlockShape<Dim, true>::threads, ResidualScratch<T, Dim>, Dim == 3 ? 4 : 6> {
  using Job = ResidualJob;
  using Shape = BlockShape<Dim, true>;
  using Threads = typename Shape::Threads;
  using Equation = BlockEquation<T, Shape>;
  using V = Lanes<T>;

  static SQUALL_INLINE void run(const Job& job, int item, ResidualScratch<T, Dim>& work) {
    const Block& block = job.blocks[item];
    const Shape shape(job.shape);
    const int number = job.weights.number(block.slot);
    const T* weights =
        Dim > 1 && number >= 0 ? job.weights.block<T>(number, Dim, Shape::most_cells) : nullptr;
    T* residuals = work.residuals.data();
    T diagonal = 1;
    if (number == WeightBlocks::absent) {
      Threads::each(Shape::most_cells, [&](int i) SQUALL_LAMBDA { residuals[i] = 0; });
    } else {
      const Equation equation(job, block, work.equation);
      diagonal = equation.diagonal();
      Threads::sync();
      if (weights != nullptr) {
        shape.each_cell_slowly([&](int x, int y, int z) SQUALL_LAMBDA {
          residuals[shape.offset(x, y, z)] =
              equation.residual(x, y, z, equation.weights_at(weights, x, y, z));
        });
      } else {
        shape.each_cell([&](int x, int y, int z) SQUALL_LAMBDA {
          residuals[shape.offset(x, y, z)] = equation.residual(x, y, z);
        });
      }
    }
    Threads::sync();
    restrict_block<T, Shape>(job, block, residuals);
    if (job.kept.first != nullptr) {
      T* kept = cells_of<T>(job.kept, block.slot);
      Threads::each(Shape::most_cells, [&](int i) SQUALL_LAMBDA { kept[i] = residuals[i]; });
    }

    if (number == WeightBlocks::absent) return;
    const double volume = Equation::power_of_two(-Dim * block.level);
    const auto measure = [&](Job::Entry entry, const T* values,
                             const T* masses = nullptr) SQUALL_LAMBDA {
      V sum{};
      V largest{};
      Threads::template each_run<lane_count<T>>(Shape::most_cells, [&](int i) SQUALL_LAMBDA {
        const V value = masses != nullptr ? load(masses + i) * load(values + i) : load(values + i);
        sum += value;
        largest = greater(largest, magnitude(value));
      });
      // A NaN shows in the sum.
      add_to_sum(job.tally, item, entry,
                 volume * widened(sum, [](double a, double b) { return a + b; }));
      const Lanes<double> size = widened(largest, [](double a, double b) { return greater(a, b); });
      add_to_maximum(job.tally, item, entry, size);
      return size;
    };
    const Lanes<double> size = measure(Job::residual, residuals);
    measure(Job::unknown_value, cells_of<const T>(job.unknown, block.slot),
            weights != nullptr ? weights + WeightBlocks::mass(Dim) * Shape::most_cells : nullptr);
    if (job.tally.entries > Job::right_value)
      measure(Job::right_value, cells_of<const T>(job.right, block.slot));
    add_to_maximum(job.tally, item, Job::times_spacing,
                   size * Equation::power_of_two(-block.level));
    add_to_maximum(job.tally, item, Job::over_diagonal, size / static_cast<double>(diagonal));
  }
};

}  // namespace squall
