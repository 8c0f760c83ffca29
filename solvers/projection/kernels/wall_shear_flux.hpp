// Beside a wall that the fluid sticks to, the mean of two cells is a poor guess at what crosses the
// open part of their face. Its errors would make the wall rough, which costs an order of accuracy.
#pragma once

#include "solvers/projection/kernels/wall_cell.hpp"

namespace squall {

/// Finds what such faces pass beyond that mean, if the velocity grows linearly from the wall.
template <class T, int Dim>
struct ShearFluxKernel : WallShape<T, Dim> {
  using Job = NearWall<FluidJob>;
  using Cell = WallCellView<T, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, Slabs<T>& slabs) {
    ShearFluxKernel::each_cell(job, item, slabs, [&](const Cell& cell) SQUALL_LAMBDA {
      SQUALL_ROLLED for (int face = 0; face < 2 * Dim; ++face) {
        cell.shear_flux(face) =
            through(job, cell, face / 2, shifted(cell.index, face / 2, face & 1));
      }
    });
  }

 private:
  /// The face lies below `upper`.
  static SQUALL_INLINE T through(const Job& job, const Cell& cell, int axis, const Index& upper) {
    const CutBlock<T>& cut = cell.cut;
    const Index lower = shifted(upper, axis, -1);
    const T open = cut.open(axis, upper);
    // Distances are in spacings along x.
    const auto unit = static_cast<T>(1 / job.mesh.box.spacing(0, cell.patch.patch.location.level));
    if (open == 0 ||
        (open == 1 && unit * lesser(cut.distance(lower), cut.distance(upper)) > nearest_wall<T>))
      return 0;
    if (!job.sticks || cut.no_slip(lower) == 0 || cut.no_slip(upper) == 0) return 0;
    if ((upper[axis] == 0 && cell.patch.ends(axis, -1)) ||
        (upper[axis] == patch_edge && cell.patch.ends(axis, 1)))
      return 0;

    const Vec<T, Dim> normal =
        T(0.5) * (wall_normal<T, Dim>(job, cut, lower) + wall_normal<T, Dim>(job, cut, upper));
    const int first = axis == 0 ? 1 : 0;
    const int second = axis == 2 ? 1 : 2;
    T moment = 0;
    T square = 0;
    SQUALL_ROLLED for (int i = 0; i < (Dim == 3 ? 18 : 6); ++i) {
      Index at = shifted(shifted(lower, axis, i & 1), first, i / 2 % 3 - 1);
      if (Dim == 3) at = shifted(at, second, i / 6 - 1);
      const T distance = unit * cut.distance(at);
      T facing = 0;
      SQUALL_UNROLL for (int along = 0; along < Dim; ++along) facing +=
          normal[along] * cut.normal(along, at);
      if (distance <= 0 || facing <= 0 || cut.volume(at) == 0) continue;
      moment += facing * distance * cell.patch.cell(at)[axis];
      square += facing * distance * distance;
    }
    const auto rise = [&](int along) SQUALL_LAMBDA {
      return normal[along] * static_cast<T>(1 / job.aspect[along]);
    };
    const T height = mean_height(T(0.5) * unit * (cut.distance(lower) + cut.distance(upper)),
                                 rise(first), Dim == 3 ? rise(second) : 0);
    const T mean = T(0.5) * (cell.patch.cell(lower)[axis] + cell.patch.cell(upper)[axis]);
    // The floor keeps a gap narrower than a cell from magnifying the little that it holds.
    return lesser(height, open) * moment / greater(square, T(0.1)) - open * mean;
  }

  /// Of the positive part of a linear function over a face, across which it rises by `a` and `b`.
  static SQUALL_INLINE T mean_height(T center, T a, T b) {
    constexpr int strips = Dim == 3 ? 4 : 1;
    const T half = T(0.5) * greater(magnitude(a), magnitude(b));
    T sum = 0;
    SQUALL_UNROLL for (int strip = 0; strip < strips; ++strip) {
      const T middle =
          center + lesser(magnitude(a), magnitude(b)) * ((strip + T(0.5)) / strips - T(0.5));
      if (middle > -half)
        sum += middle >= half ? middle : (middle + half) * (middle + half) / (4 * half);
    }
    return sum / strips;
  }
};

}  // namespace squall
