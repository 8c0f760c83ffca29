#pragma once

#include <vector>

#include "amr/bodies/cut_patch.hpp"
#include "amr/bodies/vertex_block.hpp"
#include "solvers/godunov/walls/wall_table.hpp"

namespace squall {

/// A value for each cell of a patch and its rim, and for their upper faces.
template <class T>
class CellArray {
 public:
  CellArray(int dimension, const T& value)
      : layout_{dimension, wall_rim}, values_(layout_.cells(), value) {}

  T& operator[](const Index& cell) { return values_[layout_.at(CutLayout::volume, 0, cell)]; }
  const T& operator[](const Index& cell) const {
    return values_[layout_.at(CutLayout::volume, 0, cell)];
  }

 private:
  CutLayout layout_;
  std::vector<T> values_;
};

struct Weighted {
  Index cell;
  double weight;
};

/// The cell across a side.
Index beside(Index cell, int side);

/// What the scheme at walls needs of a cut patch, in the units of a `WallTable`. Every patch finds
/// the same numbers for a cell within three of it.
class WallGeometry {
 public:
  WallGeometry(const Solid& solid, const Location& location, const CutPatch& patch);

  [[nodiscard]] int dimension() const { return box_.dimension; }
  [[nodiscard]] int sides() const { return 2 * box_.dimension; }
  /// The spacing along x over that along each axis.
  [[nodiscard]] const Point& aspect() const { return aspect_; }
  /// Calls `visit` with the cells of the patch and of `width` layers around it.
  template <class Visit>
  void each_cell(int width, Visit visit) const {
    const int last = patch_edge - 1 + width;
    const bool is_3d = dimension() == 3;
    each_index({-width, -width, is_3d ? -width : 0}, {last, last, is_3d ? last : 0}, visit);
  }

  [[nodiscard]] double volume(const Index& cell) const { return block_.volume(cell); }
  [[nodiscard]] double open(const Index& cell, int side) const;
  [[nodiscard]] double most_open(const Index& cell) const;
  [[nodiscard]] bool is_whole(const Index& cell) const;
  /// Whether it is one of the patch's `walls`, if it lies in the patch.
  [[nodiscard]] bool has_wall(const Index& cell) const { return opening(cell) != Point{}; }
  [[nodiscard]] bool is_no_slip(const Index& cell) const { return block_.no_slip(cell) != 0; }
  [[nodiscard]] bool is_domain_side(const Index& cell, int side) const;
  [[nodiscard]] bool is_in_domain(const Index& cell) const;

  /// The area that fluxes pass through. In a crevice with too little gas to share them with, it is
  /// narrowed until the whole cells' step is stable.
  [[nodiscard]] double area(const Index& cell, int side) const;
  /// Closes those areas, and points into the fluid.
  [[nodiscard]] Point wall_area(const Index& cell) const;
  [[nodiscard]] Point wall_normal(const Index& cell) const;

  /// These three start at the centroid of `cell`.
  [[nodiscard]] Point to_centroid(const Index& cell, const Index& other) const;
  [[nodiscard]] Point to_wall(const Index& cell) const;
  Point to_face(const Index& cell, int side);

  /// The cell, then those around the point one cell away along its wall's normal, with the weights
  /// of interpolation there. None is solid, beyond a body, or outside the domain.
  [[nodiscard]] std::vector<Weighted> ahead(const Index& cell) const;

  /// The volume that would make the cell's faces as stable as a whole cell's.
  [[nodiscard]] double demand(const Index& cell) const;
  /// The most that a cell may borrow from those `ahead`, and the useful volume of that.
  struct Offers {
    std::vector<Weighted> parts;
    double volume;
  };
  [[nodiscard]] Offers offers(const Index& cell) const;
  /// Its own volume and that offered: over 0.8 beside a plane, and less in a crevice.
  [[nodiscard]] double room(const Index& cell) const;

 private:
  /// The upper faces' open parts less the lower ones'.
  [[nodiscard]] Point opening(const Index& cell) const;
  [[nodiscard]] Point centroid(const Index& cell) const;
  [[nodiscard]] Point scaled(const Point& spacings) const;
  [[nodiscard]] double throttle(const Index& cell) const;

  const Box& box_;
  Location location_;
  CutBlock<double> block_;
  VertexBlock vertices_;
  Point aspect_{1, 1, 1};
  CellArray<double> throttles_;
};

}  // namespace squall
