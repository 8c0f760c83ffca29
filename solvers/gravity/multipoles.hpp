// A patch's mass as a small tree: the whole, its halves along each axis, and their halves. Each
// block is known by its mass, its centre of mass and its second moments about that.
#pragma once

#include "amr/kernels/access.hpp"

namespace squall {

template <int Dim>
struct Multipole {
  double mass;
  Vec<double, Dim> center;
  /// The mean product of the offsets along two axes.
  Vec<Vec<double, Dim>, Dim> spread;

  /// From the moments of `mass` about the origin, which these members hold while they are summed.
  SQUALL_INLINE void center_moments() {
    center = (1 / mass) * center;
    SQUALL_UNROLL for (int a = 0; a < Dim; ++a) spread[a] =
        (1 / mass) * spread[a] - center[a] * center;
  }

  /// Mass times 1 / r, log r or r, at `points`. Within the block's own reach the distance is
  /// softened, which keeps the series bounded.
  template <class V>
  [[nodiscard]] SQUALL_INLINE V green(const Vec<V, Dim>& points) const {
    const auto r = make_vec<Dim>([&](int a) SQUALL_LAMBDA { return points[a] - center[a]; });
    if constexpr (Dim == 1) return mass * magnitude(r[0]);
    V square{};
    V quadratic{};
    double trace = 0;
    SQUALL_UNROLL for (int a = 0; a < Dim; ++a) {
      V row = spread[a][a] * r[a];
      SQUALL_UNROLL for (int b = 0; b < a; ++b) row += 2 * spread[a][b] * r[b];
      square += r[a] * r[a];
      quadratic += row * r[a];
      trace += spread[a][a];
    }
    const V softened = greater(square, V{} + 1.5 * trace);
    const V inverse = reciprocal(softened);
    const V isotropic = 0.5 * (softened - square - trace) * inverse;
    quadratic *= inverse * inverse;
    if constexpr (Dim == 3) return mass * square_root(inverse) * (1 + isotropic + 1.5 * quadratic);
    V logarithm{};
    for (int i = 0; i < lanes_in<V>; ++i) set_lane(logarithm, i, std::log(lane(softened, i)));
    return mass * (0.5 * logarithm - isotropic - quadratic);
  }
};

/// Positions are relative to the patch's lower corner.
template <int Dim>
struct PatchMultipoles {
  static constexpr int children = 1 << Dim;
  static constexpr int smallest_edge = patch_edge / 4;

  Multipole<Dim> whole;
  std::array<Multipole<Dim>, children> halves;
  std::array<Multipole<Dim>, children * children> quarters;

  /// The first cell of a half, along `axis`.
  static SQUALL_INLINE int half_start(int half, int axis) {
    return (half >> axis & 1) * 2 * smallest_edge;
  }

  template <class Threads, class T>
  SQUALL_INLINE void measure(const Slab<const T>& cells, const Point& spacing) {
    Threads::each(children * children, [&](int i) SQUALL_LAMBDA {
      const auto start = [&](int axis) SQUALL_LAMBDA {
        return half_start(i / children, axis) + half_start(i % children, axis) / 2;
      };
      quarters[i] = moments_of(cells, {start(0), start(1), start(2)}, spacing);
    });
    Threads::sync();
    Threads::each(children,
                  [&](int i) SQUALL_LAMBDA { halves[i] = merge(&quarters[i * children]); });
    Threads::sync();
    Threads::each(1, [&](int /*unused*/) SQUALL_LAMBDA {
      whole = merge(halves.data());
      whole.center_moments();
    });
    Threads::sync();
  }

 private:
  /// Sums the parts' moments, and then centres those.
  static SQUALL_INLINE Multipole<Dim> merge(Multipole<Dim>* parts) {
    Multipole<Dim> sum{};
    for (int i = 0; i < children; ++i) {
      sum = {sum.mass + parts[i].mass, sum.center + parts[i].center, sum.spread + parts[i].spread};
      parts[i].center_moments();
    }
    return sum;
  }

  template <class T>
  static SQUALL_INLINE Multipole<Dim> moments_of(const Slab<const T>& cells, const Index& first,
                                                 const Point& spacing) {
    constexpr int rows = (Dim > 1 ? smallest_edge : 1) * (Dim > 2 ? smallest_edge : 1);
    double volume = 1;
    SQUALL_UNROLL for (int a = 0; a < Dim; ++a) volume *= spacing[a];
    Multipole<Dim> sum{};
    for (int row = 0; row < rows; ++row) {
      const Index cell{first[0], first[1] + row % smallest_edge, first[2] + row / smallest_edge};
      // The row's mass, and its first and second moments along x.
      Vec<double, 3> along{};
      SQUALL_UNROLL for (int i = 0; i < smallest_edge; ++i) {
        const double mass = volume * cells.at(cell).first[i];
        const double x = (cell[0] + i + 0.5) * spacing[0];
        along = along + Vec<double, 3>{{mass, mass * x, mass * x * x}};
      }
      const auto place = [&](int a)
                             SQUALL_LAMBDA { return a == 0 ? 1 : (cell[a] + 0.5) * spacing[a]; };
      sum.mass += along[0];
      SQUALL_UNROLL for (int a = 0; a < Dim; ++a) {
        sum.center[a] += along[a == 0 ? 1 : 0] * place(a);
        SQUALL_UNROLL for (int b = 0; b < Dim; ++b) sum.spread[a][b] +=
            along[(a == 0 ? 1 : 0) + (b == 0 ? 1 : 0)] * place(a) * place(b);
      }
    }
    SQUALL_UNROLL for (int a = 0; a < Dim; ++a) sum.spread[a][a] +=
        sum.mass * spacing[a] * spacing[a] / 12;
    return sum;
  }
};

}  // namespace squall
