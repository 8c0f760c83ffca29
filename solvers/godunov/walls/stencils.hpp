// The weights with which cells near a wall find derivatives.
#pragma once

#include "solvers/godunov/walls/wall_geometry.hpp"

namespace squall {

/// By side: what the difference to that neighbour adds to the gradient. It is a least-squares fit
/// over the open faces, and the central difference among whole cells.
std::array<Point, 6> gradient_weights(const WallGeometry& geometry, const Index& cell);

/// A point on a wall's normal, and the cells whose profiles give the values there.
struct WallProbe {
  double distance;
  std::vector<Weighted> cells;
};

WallProbe wall_probe(const WallGeometry& geometry, const Index& cell);

}  // namespace squall
