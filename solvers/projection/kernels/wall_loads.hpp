// The pressure and the shear on a piece of wall, by least squares over the cells around it.
#pragma once

#include "solvers/projection/kernels/wall_cell.hpp"

namespace squall {

/// Fits `Fields` fields with `Terms` functions each.
template <int Terms, int Fields>
class LeastSquares {
 public:
  SQUALL_INLINE void add(double weight, const Vec<double, Terms>& terms,
                         const Vec<double, Fields>& values) {
    SQUALL_UNROLL for (int row = 0; row < Terms; ++row) {
      SQUALL_UNROLL for (int column = 0; column <= row; ++column) matrix_[row][column] +=
          weight * terms[row] * terms[column];
      right_[row] = right_[row] + weight * terms[row] * values;
    }
  }

  /// The factors of the first term. The others are held back a little, for want of cells.
  SQUALL_INLINE Vec<double, Fields> leading_factors() {
    if (matrix_[0][0] <= 0) return {};
    const double restraint = 1e-4 * matrix_[0][0];
    SQUALL_UNROLL for (int last = Terms - 1; last > 0; --last) {
      const double pivot = matrix_[last][last] + restraint;
      SQUALL_UNROLL for (int row = 0; row < last; ++row) {
        const double factor = matrix_[last][row] / pivot;
        SQUALL_UNROLL for (int column = 0; column <= row; ++column) matrix_[row][column] -=
            factor * matrix_[last][column];
        right_[row] = right_[row] - factor * right_[last];
      }
    }
    return 1 / matrix_[0][0] * right_[0];
  }

 private:
  Vec<Vec<double, Terms>, Terms> matrix_{};
  Vec<Vec<double, Fields>, Terms> right_{};
};

template <class T, int Dim>
struct LoadKernel : KernelShape<1> {
  using Job = LoadJob;
  static constexpr int terms = Dim + 2;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const WallCell wall = job.cells[item];
    const FluidPatch<T, Dim> patch(job, wall.patch);
    const CutBlock<T> cut = job.cuts.block<T>(wall.patch);
    const Location& location = patch.patch.location;
    const double spacing = job.mesh.box.spacing(0, location.level);
    LeastSquares<terms + 2, 1> pressure;
    LeastSquares<terms, Dim> velocity;
    SQUALL_ROLLED for (int i = 0; i < (Dim == 3 ? 125 : 25); ++i) {
      const Index cell{wall.cell[0] + i % 5 - 2, wall.cell[1] + i / 5 % 5 - 2,
                       Dim == 3 ? wall.cell[2] + i / 25 - 2 : 0};
      if (cut.volume(cell) == 0) continue;
      const Vec<T, Dim> normal = wall_normal<T, Dim>(job, cut, cell);
      Vec<double, Dim> aside;
      double height = 0;
      double facing = 0;
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const double center = job.mesh.box.coordinate(
            axis, location.level, location.index[axis] * patch_edge + cell[axis] + 0.5);
        aside[axis] = (center - wall.centroid[axis]) / spacing;
        height += aside[axis] * wall.normal[axis];
        facing += normal[axis] * wall.normal[axis];
      });
      // Not round a corner, nor behind a thin wall.
      if (facing < 0.5 && i != (Dim == 3 ? 62 : 12)) continue;
      const double distance = cut.distance(cell) / spacing;
      Vec<double, terms> basis{{1, distance}};
      double square = 0;
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        basis[2 + axis] = aside[axis] - height * wall.normal[axis];
        square += basis[2 + axis] * basis[2 + axis];
      });
      const double weight = cut.volume(cell) / (1 + square * square);
      const CellRef<const T> state = patch.cell(cell);
      const auto curved = make_vec<terms + 2>([&](int term) SQUALL_LAMBDA {
        return term < terms ? basis[term] : (term == terms ? distance * distance : square);
      });
      pressure.add(weight, curved, {{state[job.variables.latest_pressure()]}});
      if (distance > 0)
        velocity.add(weight / (1 + distance * distance * distance * distance), distance * basis,
                     make_vec<Dim>([&](int v) SQUALL_LAMBDA -> double { return state[v]; }));
    }

    double* results = job.results + std::ptrdiff_t{item} * Job::results_per_cell;
    results[0] = pressure.leading_factors()[0];
    const Vec<double, Dim> derivative = velocity.leading_factors();
    for (int axis = 0; axis < 3; ++axis)
      results[1 + axis] = axis < Dim ? derivative[axis] / spacing : 0;
  }
};

}  // namespace squall
