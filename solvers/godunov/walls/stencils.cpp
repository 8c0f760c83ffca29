#include "solvers/godunov/walls/stencils.hpp"

#include <algorithm>

#include "amr/bodies/points.hpp"

namespace squall {
namespace {

Point times(const Point& a, const Point& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }

}  // namespace

std::array<Point, 6> gradient_weights(const WallGeometry& geometry, const Index& cell) {
  // It leaves out a direction in which no neighbour lies, as across a crevice.
  constexpr double damping = 1e-9;
  std::array<Point, 6> weights{};
  std::array<Point, 3> moments{{{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}}};
  if (geometry.dimension() == 2) moments[2][2] = 1;
  const double most_open = geometry.most_open(cell);
  for (int side = 0; side < geometry.sides(); ++side) {
    const double open = geometry.open(cell, side);
    if (open == 0) continue;
    const Point spacings = times(geometry.aspect(), geometry.to_centroid(cell, beside(cell, side)));
    weights[side] = open / most_open * spacings;
    for (int axis = 0; axis < 3; ++axis)
      moments[axis] = moments[axis] + spacings[axis] * weights[side];
  }
  const std::array cofactors{cross(moments[1], moments[2]), cross(moments[2], moments[0]),
                             cross(moments[0], moments[1])};
  const double determinant = dot(moments[0], cofactors[0]);
  if (!(determinant > damping)) return {};
  double gain = 0;
  for (Point& weight : weights) {
    weight =
        Point{dot(cofactors[0], weight), dot(cofactors[1], weight), dot(cofactors[2], weight)} /
        determinant;
    gain += norm(weight);
  }
  // Slopes that reach far beyond the cells they are fitted to are unstable: in a crevice, and in a
  // tiny cell whose neighbours all lie along the wall.
  constexpr double largest_gain = 6;
  const double trust =
      std::clamp((geometry.room(cell) - 0.7) / 0.3, 0.0, 1.0) * std::min(largest_gain / gain, 1.0);
  for (Point& weight : weights) weight = trust * times(geometry.aspect(), weight);
  return weights;
}

WallProbe wall_probe(const WallGeometry& geometry, const Index& cell) {
  WallProbe probe{0, geometry.ahead(cell)};
  // For a cell that has nothing ahead.
  probe.cells[0].weight += 1e-6;
  double total = 0;
  for (auto& [other, weight] : probe.cells) total += weight *= geometry.volume(other);
  const Point normal = geometry.wall_normal(cell);
  for (auto& [other, weight] : probe.cells) {
    weight /= total;
    probe.distance +=
        weight * dot(normal, geometry.to_centroid(cell, other) - geometry.to_wall(cell));
  }
  // A nearer point would make friction too stiff for the whole cells' step.
  probe.distance = std::max(probe.distance, 1 / norm(times(geometry.aspect(), normal)));
  return probe;
}

}  // namespace squall
