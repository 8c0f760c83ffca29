// Two red-black sweeps over a block in one pass over memory.
#pragma once

#include "amr/multigrid/kernels/block_access.hpp"

namespace squall {

/// The sweeps find a correction from the residual. It needs few digits, so it is a float whatever
/// the unknown is.
template <class T, class Shape>
struct SmoothScratch {
  /// A tile for each colour, since a SIMD vector writes both. GPU threads need only one.
  static constexpr int tiles = this_target == Target::cpu ? 2 : 1;
  static constexpr int row_kinds = Shape::dimension == 3 ? 9 : (Shape::dimension == 2 ? 3 : 1);

  typename BlockEquation<T, Shape>::Scratch equation;
  std::array<float, Shape::most_cells> residuals;
  std::array<std::array<float, Shape::tile_size>, tiles> corrections;
  /// The usual diagonal over a cell's own, for rows in the middle and at either end of y and z.
  std::array<float, std::size_t{row_kinds} * patch_edge> gains;
};

template <class T, int Dim, bool Full>
struct SmoothKernel : KernelShape<BlockShape<Dim, Full>::threads,
                                  SmoothScratch<T, BlockShape<Dim, Full>>, Dim == 3 ? 3 : 6> {
  using Job = SmoothJob;
  using Shape = BlockShape<Dim, Full>;
  using Threads = typename Shape::Threads;
  using Work = SmoothScratch<T, Shape>;

  using Equation = BlockEquation<T, Shape>;

  static SQUALL_INLINE void run(const Job& job, int item, Work& work) {
    const Block& block = job.blocks[item];
    const int number = job.weights.number(block.slot);
    if (number == WeightBlocks::absent) return;
    const Shape shape(job.shape);
    const Equation equation(job, block, work.equation);
    // A CPU thread's scratch starts at zero, and full blocks never write around their cells.
    if (this_target == Target::gpu || !Full) clear_rim(shape, work);
    if (Dim > 1 && number >= 0) {
      sweep_weighted(job, block, equation,
                     job.weights.block<T>(number, Dim, shape[0] * shape[1] * shape[2]), work);
    } else {
      sweep_plain(job, block, equation, work);
    }

    const float* corrections = work.corrections.back().data();
    T* result = cells_of<T>(job.result, block.slot);
    const auto from_float = static_cast<T>(1 / job.scale);
    shape.each_cell([&](int x, int y, int z) SQUALL_LAMBDA {
      result[shape.offset(x, y, z)] =
          equation.unknown(x, y, z) + from_float * corrections[Shape::in_tile(x, y, z)];
    });
  }

 private:
  /// Goes on from the first red corrections, and leaves all in the last tile. `relaxed(around, x,
  /// y, z)` gives a cell's from those around it.
  template <bool Slowly, class Relaxed>
  static SQUALL_INLINE void sweep(const Shape& shape, Work& work, Relaxed relaxed) {
    float* red = work.corrections.front().data();
    float* black = work.corrections.back().data();
    Threads::sync();
    shape.template each_of_color<Slowly>(1, [&](int x, int y, int z) SQUALL_LAMBDA {
      black[Shape::in_tile(x, y, z)] = relaxed(red + Shape::in_tile(x, y, z), x, y, z);
    });
    Threads::sync();
    shape.template each_of_color<Slowly>(0, [&](int x, int y, int z) SQUALL_LAMBDA {
      red[Shape::in_tile(x, y, z)] = relaxed(black + Shape::in_tile(x, y, z), x, y, z);
    });
    Threads::sync();
    shape.template each_of_color<Slowly>(1, [&](int x, int y, int z) SQUALL_LAMBDA {
      const float value = relaxed(red + Shape::in_tile(x, y, z), x, y, z);
      const float of_red = red[Shape::in_tile(x, y, z)];
      black[Shape::in_tile(x, y, z)] = ((x + y + z) & 1) != 0 ? value : of_red;
    });
    Threads::sync();
  }

  static SQUALL_INLINE void sweep_plain(const Job& job, const Block& block,
                                        const Equation& equation, Work& work) {
    const Shape shape(job.shape);
    const T inverse_diagonal = 1 / equation.diagonal();
    const auto weights = make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
      return static_cast<float>(equation.coupling(axis) * inverse_diagonal);
    });
    find_gains(job, block, weights, work);
    Threads::sync();
    const auto gain = [&](int x, int y, int z) SQUALL_LAMBDA {
      return work.gains[x + patch_edge * (end_of(shape, 1, y) + 3 * end_of(shape, 2, z))];
    };
    const T to_float = static_cast<T>(job.scale) * inverse_diagonal;
    shape.each_cell([&](int x, int y, int z) SQUALL_LAMBDA {
      const auto residual = static_cast<float>(to_float * equation.residual(x, y, z));
      work.residuals[shape.offset(x, y, z)] = residual;
      work.corrections.front()[Shape::in_tile(x, y, z)] = gain(x, y, z) * residual;
    });
    sweep<false>(shape, work, [&](const float* around, int x, int y, int z) SQUALL_LAMBDA {
      float sum = work.residuals[shape.offset(x, y, z)];
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        sum +=
            weights[axis] * (around[-Shape::tile_stride(axis)] + around[Shape::tile_stride(axis)]);
      });
      return gain(x, y, z) * sum;
    });
  }

  static SQUALL_INLINE void sweep_weighted(const Job& job, const Block& block,
                                           const Equation& equation, const T* weight_block,
                                           Work& work) {
    const Shape shape(job.shape);
    const auto responses = make_vec<2 * Dim>(
        [&](int face) SQUALL_LAMBDA { return static_cast<T>(response(job, block, face)); });
    // 0 in a cell that takes no part.
    const auto inverse_diagonal = [&](const typename Equation::Weights& weights, int x, int y,
                                      int z) SQUALL_LAMBDA {
      T diagonal = equation.own_weight(weights);
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const int cell = axis == 0 ? x : (axis == 1 ? y : z);
        const T lower = responses[2 * axis];
        const T upper = responses[2 * axis + 1];
        diagonal += equation.coupling(axis) *
                    (weights[2 * axis] * (1 - (cell == 0 ? lower : 0)) +
                     weights[2 * axis + 1] * (1 - (cell == shape[axis] - 1 ? upper : 0)));
      });
      const T inverse = reciprocal(diagonal);
      return diagonal > 0 ? inverse : 0;
    };
    const auto scale = static_cast<T>(job.scale);
    Threads::sync();
    shape.each_cell_slowly([&](int x, int y, int z) SQUALL_LAMBDA {
      const auto weights = equation.weights_at(weight_block, x, y, z);
      const auto first = static_cast<float>(scale * equation.residual(x, y, z, weights) *
                                            inverse_diagonal(weights, x, y, z));
      work.corrections.front()[Shape::in_tile(x, y, z)] = work.residuals[shape.offset(x, y, z)] =
          first;
    });
    sweep<true>(shape, work, [&](const float* around, int x, int y, int z) SQUALL_LAMBDA {
      const auto weights = equation.weights_at(weight_block, x, y, z);
      T sum = 0;
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        sum += equation.coupling(axis) * (weights[2 * axis] * around[-Shape::tile_stride(axis)] +
                                          weights[2 * axis + 1] * around[Shape::tile_stride(axis)]);
      });
      return work.residuals[shape.offset(x, y, z)] +
             static_cast<float>(sum * inverse_diagonal(weights, x, y, z));
    });
  }

  /// 1 and 2 for the first and the last cell along an axis, or else 0.
  static SQUALL_INLINE int end_of(const Shape& shape, int axis, int cell) {
    return axis >= Dim ? 0 : (cell == 0 ? 1 : (cell == shape[axis] - 1 ? 2 : 0));
  }

  /// How much of a cell's correction the ghost beside it is taken to share. On a side that is
  /// exact. Neighbours correct themselves meanwhile, and would overshoot if both sides were bold.
  static SQUALL_INLINE float response(const Job& job, const Block& block, int face) {
    const Across across = block.across[face];
    if (across == Across::coarser) return 0.8F;
    if (across == Across::finer) return -0.4F;
    if (across != Across::side) return -0.1F;
    const std::ptrdiff_t flag = std::ptrdiff_t{block.sources[face][0]} * SideRules::flags_per_face;
    return (job.sides.flags != nullptr ? job.sides.flags[flag] != 0 : job.sides.is_fixed[face]) ? -1
                                                                                                : 1;
  }

  static SQUALL_INLINE void find_gains(const Job& job, const Block& block,
                                       const Vec<float, Dim>& weights, Work& work) {
    const Shape shape(job.shape);
    const auto shares = make_vec<2 * Dim>(
        [&](int face) SQUALL_LAMBDA { return weights[face / 2] * response(job, block, face); });
    Shape::each(patch_edge, Dim > 1 ? 3 : 1, Dim > 2 ? 3 : 1,
                [&](int x, int y_end, int z_end) SQUALL_LAMBDA {
                  float diagonal = 1;
                  for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
                    const int end = axis == 0 ? end_of(shape, 0, x) : (axis == 1 ? y_end : z_end);
                    const float lower = shares[2 * axis];
                    const float upper = shares[2 * axis + 1];
                    diagonal -= (end == 1 ? lower : 0) + (end == 2 ? upper : 0);
                  });
                  work.gains[x + patch_edge * (y_end + 3 * z_end)] = 1 / diagonal;
                });
  }

  static SQUALL_INLINE void clear_rim(const Shape& shape, Work& work) {
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      constexpr int first = along_face(axis, 0);
      constexpr int second = along_face(axis, 1);
      Shape::each(shape[first], shape[second], 1, [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
        const int lowest = Shape::in_tile(0, 0, 0) + a * Shape::tile_stride(first) +
                           b * Shape::tile_stride(second);
        for (auto& tile : work.corrections) {
          tile[lowest - Shape::tile_stride(axis)] = 0;
          tile[lowest + shape[axis] * Shape::tile_stride(axis)] = 0;
        }
      });
    });
  }
};

}  // namespace squall
