// Loops over a block, and the values beyond its faces.
#pragma once

#include <cstddef>

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/kernels/slope_within.hpp"
#include "amr/multigrid/jobs.hpp"

namespace squall {

/// A `Full` block is as large as a patch, and the compiler knows it.
template <int Dim, bool Full>
class BlockShape {
 public:
  static constexpr int dimension = Dim;
  static constexpr int threads = Dim == 3 ? 256 : 32;
  static constexpr int most_cells =
      patch_edge * (Dim > 1 ? patch_edge : 1) * (Dim > 2 ? patch_edge : 1);
  /// A tile holds a block and one layer around it.
  static constexpr int pitch = patch_edge + 2;
  static constexpr int tile_size = pitch * (Dim > 1 ? pitch : 1) * (Dim > 2 ? pitch : 1);
  using Threads = Group<threads>;

  SQUALL_INLINE explicit BlockShape(const Index& shape)
      : x_(shape[0]), y_(shape[1]), z_(shape[2]) {}

  SQUALL_INLINE int operator[](int axis) const {
    if (axis >= Dim) return 1;
    return Full ? patch_edge : (axis == 0 ? x_ : (axis == 1 ? y_ : z_));
  }
  [[nodiscard]] SQUALL_INLINE int stride(int axis) const {
    return (axis > 0 ? (*this)[0] : 1) * (axis > 1 ? (*this)[1] : 1);
  }
  [[nodiscard]] SQUALL_INLINE int offset(int x, int y, int z) const {
    return x + stride(1) * y + stride(2) * z;
  }
  static SQUALL_INLINE constexpr int tile_stride(int axis) {
    return axis >= Dim ? 0 : (axis > 0 ? pitch : 1) * (axis > 1 ? pitch : 1);
  }
  static SQUALL_INLINE constexpr int in_tile(int x, int y, int z) {
    return x + 1 + (y + 1) * tile_stride(1) + (z + 1) * tile_stride(2);
  }

  /// Calls `f(x, y, z)` over a box, with no order among the calls.
  template <class F>
  static SQUALL_INLINE void each(int nx, int ny, int nz, F f) {
#ifdef __CUDACC__
    if (Full && threads % (nx * ny) == 0 && nx * ny * nz % threads == 0) {
      // Each thread keeps to a column, and has many loads under way.
      const int member = Threads::member();
      const int planes = threads / (nx * ny);
      SQUALL_UNROLL for (int z = 0; z < nz; z += planes) {
        f(member % nx, member / nx % ny, planes > 1 ? z + member / (nx * ny) : z);
      }
    } else if (Full && nz == 1 && threads % nx == 0 && nx * ny % threads == 0) {
      SQUALL_UNROLL for (int y = 0; y < ny; y += threads / nx)
          f(Threads::member() % nx, y + Threads::member() / nx, 0);
    } else {
      Threads::each(nx, ny, nz, f);
    }
#else
    for (int z = 0; z < nz; ++z) {
      SQUALL_ROLLED for (int y = 0; y < ny; ++y) {
#pragma GCC ivdep
        SQUALL_ROLLED
        for (int x = 0; x < nx; ++x) f(x, y, z);
      }
    }
#endif
  }
  template <class F>
  SQUALL_INLINE void each_cell(F f) const {
    each((*this)[0], (*this)[1], (*this)[2], f);
  }
  /// The same in little code, for work that few blocks need.
  template <class F>
  SQUALL_INLINE void each_cell_slowly(F f) const {
    each_slowly((*this)[0], f);
  }
  /// Reaches the cells with x + y + z of that parity. SIMD vectors take the others along.
  template <bool Slowly, class F>
  SQUALL_INLINE void each_of_color(int color, F f) const {
    if constexpr (this_target == Target::cpu) return each_cell(f);
    const auto visit = [&](int pair, int y, int z)
                           SQUALL_LAMBDA { f(2 * pair + ((y + z + color) & 1), y, z); };
    if constexpr (Slowly) {
      each_slowly((*this)[0] / 2, visit);
    } else {
      each((*this)[0] / 2, (*this)[1], (*this)[2], visit);
    }
  }

 private:
  template <class F>
  SQUALL_INLINE void each_slowly(int nx, F f) const {
#ifdef __CUDACC__
    const int ny = (*this)[1];
    const int count = nx * ny * (*this)[2];
#pragma unroll 2
    for (int i = Threads::member(); i < count; i += threads) f(i % nx, i / nx % ny, i / nx / ny);
#else
    each(nx, (*this)[1], (*this)[2], f);
#endif
  }

  int x_;
  int y_;
  int z_;
};

/// Calls `put(a, b, value)` with the ghost cells of one face.
template <int Axis, int Upper, class Shape, class T, class Put>
SQUALL_INLINE void each_ghost(const BlockJob& job, const Block& block, const Shape& shape,
                              const T* cells, Put put) {
  constexpr int face = 2 * Axis + Upper;
  const int na = shape[along_face(Axis, 0)];
  const int nb = shape[along_face(Axis, 1)];
  const int last = (shape[Axis] - 1) * shape.stride(Axis);
  const auto on_face = [&](int a, int b) SQUALL_LAMBDA {
    return a * shape.stride(along_face(Axis, 0)) + b * shape.stride(along_face(Axis, 1));
  };
  const auto give = [&](auto value) SQUALL_LAMBDA {
    Shape::each(na, nb, 1,
                [&](int a, int b, int /*unused*/) SQUALL_LAMBDA { put(a, b, value(a, b)); });
  };
  const T* first = cells + Upper * last;
  const T* store = static_cast<const T*>(job.face_store);
  const int source = block.sources[face][0];
  const Across across = block.across[face];

  if (across == Across::own) {
    const T* beside = cells_of<T>(job.unknown, source) + (1 - Upper) * last;
    give([&](int a, int b) SQUALL_LAMBDA { return beside[on_face(a, b)]; });
  } else if (across == Across::remote) {
    give([&](int a, int b) SQUALL_LAMBDA { return store[source + a + na * b]; });
  } else if (across == Across::coarser) {
    const T* second = first + (1 - 2 * Upper) * shape.stride(Axis);
    give([&](int a, int b) SQUALL_LAMBDA {
      return ghost_for_gradient(store[source + a + na * b], first[on_face(a, b)],
                                second[on_face(a, b)]);
    });
  } else if (across == Across::finer) {
    const int half_a = (na + 1) / 2;
    const int half_b = (nb + 1) / 2;
    SQUALL_ROLLED for (int quarter = 0; quarter < 1 << (Shape::dimension - 1); ++quarter) {
      const T* means = store + block.sources[face][quarter];
      Shape::each(half_a, half_b, 1, [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
        put((quarter & 1) * half_a + a, (quarter >> 1) * half_b + b, means[a + half_a * b]);
      });
    }
  } else if (job.sides.flags == nullptr) {
    const T sign = job.sides.is_fixed[face] ? -1 : 1;
    give([&](int a, int b) SQUALL_LAMBDA { return sign * first[on_face(a, b)]; });
  } else {
    const std::uint8_t* is_fixed =
        job.sides.flags + std::ptrdiff_t{source} * SideRules::flags_per_face + 1;
    give([&](int a, int b) SQUALL_LAMBDA {
      return is_fixed[a + na * b] != 0 ? -first[on_face(a, b)] : first[on_face(a, b)];
    });
  }
}

/// The equation on one block. The CPU copies the block into a tile, so that rows are whole
/// vectors. The GPU keeps only the ghosts, since its shared memory limits the blocks in flight.
template <class T, class Shape>
class BlockEquation {
  static constexpr int dim = Shape::dimension;
  static constexpr bool is_tiled = this_target == Target::cpu;
  static constexpr int face_size = Shape::most_cells / patch_edge;

 public:
  using Weights = Vec<T, WeightBlocks::fields(dim)>;
  using Scratch = std::array<T, is_tiled ? Shape::tile_size : 2 * dim * face_size>;

  /// The threads must sync before they use it.
  SQUALL_INLINE BlockEquation(const BlockJob& job, const Block& block, Scratch& scratch)
      : shape_(job.shape),
        cells_(cells_of<T>(job.unknown, block.slot)),
        right_(cells_of<T>(job.right, block.slot)),
        staged_(scratch.data()),
        shift_(static_cast<T>(job.shift)),
        offset_(static_cast<T>(job.offset)) {
    const double refinement = power_of_two(2 * block.level);
    for_axes<dim>([&](auto axis) SQUALL_LAMBDA {
      couplings_[axis] = static_cast<T>(job.inverse_squares[axis] * refinement);
      stage_face<axis, 0>(job, block);
      stage_face<axis, 1>(job, block);
    });
    if constexpr (is_tiled) {
      shape_.each_cell([&](int x, int y, int z) SQUALL_LAMBDA {
        staged_[Shape::in_tile(x, y, z)] = cells_[shape_.offset(x, y, z)];
      });
    }
  }

  static SQUALL_INLINE double power_of_two(int exponent) {
    return __builtin_bit_cast(double, std::int64_t{exponent + 1023} << 52);
  }

  [[nodiscard]] SQUALL_INLINE T coupling(int axis) const { return couplings_[axis]; }
  [[nodiscard]] SQUALL_INLINE T diagonal() const {
    T sum = shift_;
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) sum += 2 * couplings_[axis];
    return sum;
  }

  [[nodiscard]] SQUALL_INLINE T unknown(int x, int y, int z) const {
    if constexpr (is_tiled) return staged_[Shape::in_tile(x, y, z)];
    return constant(cells_ + shape_.offset(x, y, z));
  }

  /// Differences come first: they are exact where the unknown is smooth.
  [[nodiscard]] SQUALL_INLINE T residual(int x, int y, int z) const {
    const T center = unknown(x, y, z);
    T sum = constant(right_ + shape_.offset(x, y, z)) - offset_ - shift_ * center;
    for_axes<dim>([&](auto axis) SQUALL_LAMBDA {
      sum += couplings_[axis] *
             ((beside<axis, 0>(x, y, z) - center) + (beside<axis, 1>(x, y, z) - center));
    });
    return sum;
  }

  /// `weights` are the cell's, from `weights_at`.
  [[nodiscard]] SQUALL_INLINE T residual(int x, int y, int z, const Weights& weights) const {
    const T center = unknown(x, y, z);
    const T mass = weights[WeightBlocks::mass(dim)];
    T sum =
        constant(right_ + shape_.offset(x, y, z)) - offset_ * mass - own_weight(weights) * center;
    for_axes<dim>([&](auto axis) SQUALL_LAMBDA {
      sum += couplings_[axis] * (weights[2 * axis] * (beside<axis, 0>(x, y, z) - center) +
                                 weights[2 * axis + 1] * (beside<axis, 1>(x, y, z) - center));
    });
    return sum;
  }
  [[nodiscard]] SQUALL_INLINE Weights weights_at(const T* block, int x, int y, int z) const {
    const int cells = shape_[0] * shape_[1] * shape_[2];
    return make_vec<Weights::size>([&](int field) SQUALL_LAMBDA {
      return constant(block + field * cells + shape_.offset(x, y, z));
    });
  }
  /// The part of the diagonal that no face brings.
  [[nodiscard]] SQUALL_INLINE T own_weight(const Weights& weights) const {
    return shift_ * weights[WeightBlocks::mass(dim)] + weights[WeightBlocks::sink(dim)];
  }

 private:
  static SQUALL_INLINE T constant(const T* from) {
    if constexpr (is_tiled) {
      return *from;
    } else {
      return load_constant(from);
    }
  }

  template <int Axis, int Upper>
  [[nodiscard]] SQUALL_INLINE int ghost_place(int a, int b) const {
    if constexpr (!is_tiled) return (2 * Axis + Upper) * face_size + a + patch_edge * b;
    return Shape::in_tile(0, 0, 0) + (Upper != 0 ? shape_[Axis] : -1) * Shape::tile_stride(Axis) +
           a * Shape::tile_stride(along_face(Axis, 0)) +
           b * Shape::tile_stride(along_face(Axis, 1));
  }

  template <int Axis, int Upper>
  SQUALL_INLINE void stage_face(const BlockJob& job, const Block& block) {
    each_ghost<Axis, Upper>(job, block, shape_, cells_, [&](int a, int b, T value) SQUALL_LAMBDA {
      staged_[ghost_place<Axis, Upper>(a, b)] = value;
    });
  }

  template <int Axis, int Upper>
  [[nodiscard]] SQUALL_INLINE T beside(int x, int y, int z) const {
    constexpr int step = 2 * Upper - 1;
    if constexpr (is_tiled)
      return staged_[Shape::in_tile(x, y, z) + step * Shape::tile_stride(Axis)];
    if ((Axis == 0 ? x : (Axis == 1 ? y : z)) == Upper * (shape_[Axis] - 1)) {
      return staged_[ghost_place<Axis, Upper>(Axis == 0 ? y : x, Axis == 2 ? y : z)];
    }
    return constant(cells_ + shape_.offset(x, y, z) + step * shape_.stride(Axis));
  }

  Shape shape_;
  const T* cells_;
  const T* right_;
  T* staged_;
  T shift_;
  T offset_;
  Vec<T, dim> couplings_;
};

}  // namespace squall
