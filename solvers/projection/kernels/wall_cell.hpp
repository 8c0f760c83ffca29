// One cell near a body.
#pragma once

#include "solvers/projection/kernels/fluid_patch.hpp"
#include "solvers/projection/wall_jobs.hpp"

namespace squall {

template <class T>
using Slabs = std::array<Slab<const T>, region_count>;

/// A centre this many spacings from a wall counts as in it, so that round-off cannot decide.
template <class T>
inline constexpr T nearest_wall = 1e-4;

/// That of the wall in a cell, which moves smoothly with a body's corner; else of the nearest wall.
template <class T, int Dim>
SQUALL_INLINE Vec<T, Dim> wall_normal(const FluidJob& job, const CutBlock<T>& cut,
                                      const Index& cell) {
  const auto area = make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
    return cut.wall_area(axis, cell) * static_cast<T>(job.aspect[axis]);
  });
  T square = 0;
  SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) square += area[axis] * area[axis];
  if (square > 0) return 1 / square_root(square) * area;
  return make_vec<Dim>([&](int axis) SQUALL_LAMBDA { return cut.normal(axis, cell); });
}

/// The cells in line with it along one axis, as far as open faces lead.
template <class T, int Dim>
class WallLine {
 public:
  SQUALL_INLINE WallLine(const FluidPatch<T, Dim>& patch, const Slabs<T>& slabs,
                         const CutBlock<T>& cut, const Index& cell, int axis,
                         const Vec<T, 2>& shear_fluxes)
      : shear_fluxes_(shear_fluxes), per_spacing_(patch.per_spacing[axis]), axis_(axis) {
    SQUALL_UNROLL for (int i = -2; i <= 2; ++i) {
      const Index at = shifted(cell, axis, i);
      cells_[i + 2] = slabs[region_of(along(axis, side_of(at[axis])))].at(at);
      if (i == -2) continue;
      open_[i + 1] = cut.open(axis, at);
      is_side_[i + 1] = (at[axis] == 0 && patch.ends(axis, -1)) ||
                        (at[axis] == patch_edge && patch.ends(axis, 1));
    }
  }

  /// A face is named by the cell above it, from -1 to 2.
  [[nodiscard]] SQUALL_INLINE T open(int face) const { return open_[face + 1]; }
  [[nodiscard]] SQUALL_INLINE bool is_side(int face) const { return is_side_[face + 1]; }
  [[nodiscard]] SQUALL_INLINE T at(int variable, int cell) const {
    return cells_[cell + 2][variable];
  }
  [[nodiscard]] SQUALL_INLINE T per_spacing() const { return per_spacing_; }

  /// These two are of an open face.
  [[nodiscard]] SQUALL_INLINE T mean(int variable, int face) const {
    return T(0.5) * (at(variable, face - 1) + at(variable, face));
  }
  [[nodiscard]] SQUALL_INLINE T slope(int variable, int face) const {
    return per_spacing_ * (at(variable, face) - at(variable, face - 1));
  }

  /// These two are of the cell's own faces, if they are open. The velocity across is the mean of
  /// the two cells' and this.
  [[nodiscard]] SQUALL_INLINE T shear_velocity(int face) const {
    return shear_fluxes_[face] / open(face);
  }
  [[nodiscard]] SQUALL_INLINE T velocity(int face) const {
    return mean(axis_, face) + shear_velocity(face);
  }

  /// In a cell from -1 to 1: the mean over its two faces, by how open they are.
  [[nodiscard]] SQUALL_INLINE T gradient(int variable, int cell) const {
    const T lower = open(cell);
    const T upper = open(cell + 1);
    // A ghost beyond a side was extrapolated from the cell behind the other face.
    const bool has_lower = lower > 0 && (upper > 0 || !is_side(cell));
    const bool has_upper = upper > 0 && (lower > 0 || !is_side(cell + 1));
    if (!has_lower && !has_upper) return 0;
    return ((has_lower ? lower * slope(variable, cell) : 0) +
            (has_upper ? upper * slope(variable, cell + 1) : 0)) /
           (lower + upper);
  }

 private:
  Vec<CellRef<const T>, 5> cells_;
  Vec<T, 4> open_;
  Vec<bool, 4> is_side_;
  Vec<T, 2> shear_fluxes_;
  T per_spacing_;
  int axis_;
};

/// A cell is regular if the two faces on either side of it along each axis are wholly open.
template <class T, int Dim>
struct WallCellView {
  static constexpr int cells = cells_in_patch(Dim);

  const FluidPatch<T, Dim>& patch;
  const Slabs<T>& slabs;
  CutBlock<T> cut;
  const T* friction_weights;
  T* shear_fluxes;
  Index index;
  int offset;

  [[nodiscard]] SQUALL_INLINE WallLine<T, Dim> line(int axis) const {
    return {patch, slabs, cut, index, axis, {{shear_flux(2 * axis), shear_flux(2 * axis + 1)}}};
  }
  [[nodiscard]] SQUALL_INLINE bool is_solid() const { return cut.volume(index) == 0; }
  [[nodiscard]] SQUALL_INLINE T friction(int field) const {
    return friction_weights[field * cells + offset];
  }
  [[nodiscard]] SQUALL_INLINE T& shear_flux(int face) const {
    return shear_fluxes[face * cells + offset];
  }
  /// Its centre lies in a wall that the fluid sticks to, and so has no velocity.
  [[nodiscard]] SQUALL_INLINE bool is_pinned() const {
    return friction(WeightBlocks::sink(Dim)) == FluidWalls::pinning_sink;
  }
  /// The volume that it counts as having, which keeps the time step that of a whole cell.
  [[nodiscard]] SQUALL_INLINE T capacity() const {
    T widest = 0;
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      widest =
          greater(widest, greater(cut.open(axis, index), cut.open(axis, shifted(index, axis, 1))));
    });
    return widest;
  }
  [[nodiscard]] SQUALL_INLINE T own(int variable) const {
    return slabs[own_region].at(index)[variable];
  }
  [[nodiscard]] SQUALL_INLINE T& next(int variable) const {
    return patch.next().origin[variable * cells + offset];
  }
};

template <class T, int Dim>
struct WallShape : KernelShape<patch_edge * patch_edge, Slabs<T>, 2> {
  using Threads = Group<WallShape::threads>;
  using Cell = WallCellView<T, Dim>;
  static constexpr int planes = Dim == 3 ? patch_edge : 1;

  /// Calls `visit(cell)` for each cell of the item that is not regular.
  template <class Job, class Visit>
  static SQUALL_INLINE void each_cell(const NearWall<Job>& job, int item, Slabs<T>& slabs,
                                      Visit visit) {
    const int number = job.patches[item / planes];
    const FluidPatch<T, Dim> patch(job, number);
    Threads::each(2 * Dim + 1, [&](int face) SQUALL_LAMBDA {
      const int region =
          face == 2 * Dim ? own_region : region_of(along(face / 2, 2 * (face & 1) - 1));
      slabs[region] = patch.slab(region);
    });
    Threads::sync();
    const T* regular = patch.regular_cells();
    const T* friction = patch.weights(job.walls.friction);
    T* shear_fluxes = static_cast<T*>(job.shear_fluxes) +
                      (regular - static_cast<const T*>(job.walls.regular)) * 2 * Dim;
    Threads::each(WallShape::threads, [&](int in_plane) SQUALL_LAMBDA {
      const int offset = item % planes * WallShape::threads + in_plane;
      if (regular[offset] == 0)
        visit(Cell{patch, slabs, job.cuts.template block<T>(number), friction, shear_fluxes,
                   cell_of(offset), offset});
    });
  }
};

}  // namespace squall
