#include "solvers/godunov/walls/wall_geometry.hpp"

#include <algorithm>

#include "amr/bodies/cut_cell.hpp"
#include "amr/bodies/points.hpp"

namespace squall {

Index beside(Index cell, int side) {
  cell[side / 2] += side % 2 == 0 ? -1 : 1;
  return cell;
}

WallGeometry::WallGeometry(const Solid& solid, const Location& location, const CutPatch& patch)
    : box_(solid.box()),
      location_(location),
      block_(patch.block()),
      vertices_(solid, location, wall_rim),
      throttles_(box_.dimension, 1) {
  for (int axis = 1; axis < dimension(); ++axis)
    aspect_[axis] = box_.spacing(0, 0) / box_.spacing(axis, 0);
  each_cell(wall_rim - 1, [&](const Index& cell) {
    if (volume(cell) > 0 && volume(cell) < 1) throttles_[cell] = throttle(cell);
  });
}

double WallGeometry::open(const Index& cell, int side) const {
  return block_.open(side / 2, side % 2 == 0 ? cell : beside(cell, side));
}

double WallGeometry::most_open(const Index& cell) const {
  double most = 0;
  for (int side = 0; side < sides(); ++side) most = std::max(most, open(cell, side));
  return most;
}

bool WallGeometry::is_whole(const Index& cell) const {
  for (int side = 0; side < sides(); ++side) {
    if (open(cell, side) < 1) return false;
  }
  return volume(cell) == 1;
}

bool WallGeometry::is_domain_side(const Index& cell, int side) const {
  const int axis = side / 2;
  return vertices_.is_mirrored(axis, cell[axis]) !=
         vertices_.is_mirrored(axis, beside(cell, side)[axis]);
}

bool WallGeometry::is_in_domain(const Index& cell) const {
  for (int axis = 0; axis < dimension(); ++axis) {
    if (vertices_.is_mirrored(axis, cell[axis])) return false;
  }
  return true;
}

// A cell with small faces needs less, but more than in proportion, since its slopes are rougher.
double WallGeometry::demand(const Index& cell) const { return std::sqrt(most_open(cell)); }

WallGeometry::Offers WallGeometry::offers(const Index& cell) const {
  Offers found{ahead(cell), 0};
  found.parts[0].weight = 0;
  for (auto& [other, weight] : found.parts) {
    // A cell that is nearly too small itself would bring more flux than volume.
    const double spare =
        volume(other) * std::clamp((volume(other) / demand(other) - 0.4) / 0.6, 0.0, 1.0);
    weight = std::min(2.5 * weight * spare, 1.0);
    found.volume += weight * spare;
  }
  return found;
}

double WallGeometry::room(const Index& cell) const { return volume(cell) + offers(cell).volume; }

// Beside a plane, there is always more gas than this asks for.
double WallGeometry::throttle(const Index& cell) const {
  return std::min(room(cell) / (0.9 * demand(cell)), 1.0);
}

double WallGeometry::area(const Index& cell, int side) const {
  return aspect_[side / 2] * open(cell, side) *
         std::min(throttles_[cell], throttles_[beside(cell, side)]);
}

Point WallGeometry::opening(const Index& cell) const {
  Point change{};
  for (int axis = 0; axis < dimension(); ++axis) change[axis] = block_.wall_area(axis, cell);
  return change;
}

Point WallGeometry::wall_area(const Index& cell) const {
  Point closure{};
  for (int axis = 0; axis < dimension(); ++axis)
    closure[axis] = area(cell, 2 * axis + 1) - area(cell, 2 * axis);
  return closure;
}

Point WallGeometry::wall_normal(const Index& cell) const {
  const Point closure = wall_area(cell);
  return unit(closure != Point{} ? closure : opening(cell));
}

Point WallGeometry::scaled(const Point& spacings) const {
  return {spacings[0], spacings[1] / aspect_[1], spacings[2] / aspect_[2]};
}

Point WallGeometry::centroid(const Index& cell) const {
  Point point{};
  for (int axis = 0; axis < dimension(); ++axis) point[axis] = block_.centroid(axis, cell);
  return point;
}

Point WallGeometry::to_centroid(const Index& cell, const Index& other) const {
  Point gap = centroid(other) - centroid(cell);
  for (int axis = 0; axis < dimension(); ++axis) gap[axis] += other[axis] - cell[axis];
  return scaled(gap);
}

Point WallGeometry::to_wall(const Index& cell) const {
  if (!has_wall(cell)) return {};
  Point point{};
  for (int axis = 0; axis < dimension(); ++axis) point[axis] = block_.wall_centroid(axis, cell);
  return scaled(point - centroid(cell));
}

// A face is a cell of one dimension less.
Point WallGeometry::to_face(const Index& cell, int side) {
  const int normal = side / 2;
  const int rank = dimension() - 1;
  const auto axis_of = [&](int along) { return along < normal ? along : along + 1; };
  const auto vertex = [&](int corner) {
    Index at = side % 2 == 0 ? cell : beside(cell, side);
    for (int along = 0; along < rank; ++along) at[axis_of(along)] += corner >> along & 1;
    return at;
  };
  Point point{};
  point[normal] = side % 2 - 0.5;
  if (open(cell, side) < 1) {
    CellCrossings crossings;
    for (int corner = 0; corner < 1 << rank; ++corner)
      crossings.is_fluid[corner] = vertices_.is_fluid(vertex(corner));
    for (int corner = 0; corner < 1 << rank; ++corner) {
      for (int along = 0; along < rank; ++along) {
        if (crossings.is_fluid[corner] != crossings.is_fluid[corner | 1 << along])
          crossings.open[along][corner] = vertices_.open(axis_of(along), vertex(corner));
      }
    }
    const Point within = cut_cell(crossings, rank).centroid;
    for (int along = 0; along < rank; ++along) point[axis_of(along)] = within[along];
  }
  return scaled(point - centroid(cell));
}

std::vector<Weighted> WallGeometry::ahead(const Index& cell) const {
  Point step = unit(opening(cell));
  const auto side_along = [&](int axis) { return 2 * axis + (step[axis] > 0 ? 1 : 0); };
  for (int axis = 0; axis < dimension(); ++axis) {
    if (is_domain_side(cell, side_along(axis))) step[axis] = 0;
  }
  std::vector<Weighted> cells;
  std::array<bool, 8> is_reached{true};
  for (int corner = 0; corner < 1 << dimension(); ++corner) {
    Weighted next{cell, 1};
    for (int axis = 0; axis < dimension(); ++axis) {
      const bool moves = (corner >> axis & 1) != 0;
      if (moves) next.cell = beside(next.cell, side_along(axis));
      next.weight *= moves ? std::abs(step[axis]) : 1 - std::abs(step[axis]);
    }
    for (int axis = 0; axis < dimension(); ++axis) {
      if ((corner >> axis & 1) != 0 && is_reached[corner ^ 1 << axis] &&
          open(next.cell, side_along(axis) ^ 1) > 0)
        is_reached[corner] = true;
    }
    if (corner == 0 || (is_reached[corner] && next.weight > 0)) cells.push_back(next);
  }
  return cells;
}

}  // namespace squall
