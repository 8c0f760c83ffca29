// An edge, a face and a cell are cut alike. The wall is a fan from the middle of its own outline,
// and the fluid is the pyramids from that apex over the open parts of the sides.
#include "amr/bodies/cut_cell.hpp"

#include <algorithm>
#include <bit>

#include "amr/bodies/points.hpp"

namespace squall {
namespace {

/// A length, area or volume, and its first moment.
struct Measure {
  double size = 0;
  Point moment{};

  void add(double part, const Point& centroid) {
    size += part;
    moment = moment + part * centroid;
  }
  [[nodiscard]] Point centroid() const { return size > 0 ? moment / size : Point{}; }
};

struct Piece {
  Measure fluid;
  Measure wall;
  Point open{};    ///< of the lower sides
  Point normal{};  ///< of the wall, within the piece
};

/// Of the piece that spans the bits `axes` from `corner`.
Point middle_of(unsigned axes, int corner, int dimension) {
  Point middle{};
  for (int axis = 0; axis < dimension; ++axis) {
    if ((axes >> axis & 1) == 0) middle[axis] = (corner >> axis & 1) - 0.5;
  }
  return middle;
}

Piece cut_edge(const CellCrossings& crossings, int axis, int corner, Point point) {
  const bool lower = crossings.is_fluid[corner];
  const bool upper = crossings.is_fluid[corner | 1 << axis];
  Piece edge;
  if (lower == upper) {
    edge.fluid.add(lower ? 1 : 0, point);
    return edge;
  }
  const double open = crossings.open[axis][corner];
  edge.normal[axis] = upper ? 1 : -1;
  point[axis] = edge.normal[axis] * (0.5 - open);
  edge.wall.add(1, point);
  point[axis] = edge.normal[axis] * (0.5 - open / 2);
  edge.fluid.add(open, point);
  return edge;
}

Piece cut_piece(const CellCrossings& crossings, unsigned axes, int corner, int dimension) {
  const int rank = std::popcount(axes);
  const Point middle = middle_of(axes, corner, dimension);
  if (rank == 1) return cut_edge(crossings, std::countr_zero(axes), corner, middle);

  std::array<Piece, 6> sides{};
  Measure outline;
  Piece piece;
  for (int side = 0; side < 2 * dimension; ++side) {
    const int axis = side / 2;
    if ((axes >> axis & 1) == 0) continue;
    sides[side] = cut_piece(crossings, axes ^ 1U << axis, corner | side % 2 << axis, dimension);
    outline.add(sides[side].wall.size, sides[side].wall.centroid());
    piece.open[axis] = sides[side - side % 2].fluid.size;
    piece.normal[axis] = sides[side].fluid.size - piece.open[axis];
  }
  piece.normal = unit(piece.normal);

  const Point apex = outline.size > 0 ? outline.centroid() : middle;
  for (int side = 0; side < 2 * dimension; ++side) {
    const Piece& base = sides[side];
    const double height = std::abs(side % 2 - 0.5 - apex[side / 2]);
    piece.fluid.add(base.fluid.size * height / rank,
                    apex + rank / (rank + 1.0) * (base.fluid.centroid() - apex));
    const Point spoke = base.wall.centroid() - apex;
    piece.wall.add(base.wall.size * std::hypot(height, dot(spoke, base.normal)) / (rank - 1),
                   apex + (rank - 1.0) / rank * spoke);
  }
  if (piece.fluid.size > 1 - 1e-14) piece.fluid.size = 1;
  return piece;
}

}  // namespace

CutCell cut_cell(const CellCrossings& crossings, int dimension) {
  const Piece cell = cut_piece(crossings, (1U << dimension) - 1, 0, dimension);
  return {cell.fluid.size, cell.open, cell.fluid.centroid(), cell.wall.centroid()};
}

}  // namespace squall
