#include "solvers/godunov/walls/band.hpp"

namespace squall {

Band::Band(const WallGeometry& geometry, FluxReach reach)
    : dimension_(geometry.dimension()), reach_(reach), below_(dimension_, 0) {
  const auto upper_vertex = [&](const Index& cell) {
    return Index{cell[0] + 1, cell[1] + 1, dimension_ == 3 ? cell[2] + 1 : 0};
  };
  geometry.each_cell(wall_rim, [&](const Index& cell) {
    below_[upper_vertex(cell)] = geometry.is_whole(cell) ? 0 : 1;
  });
  for (int axis = 0; axis < dimension_; ++axis) {
    geometry.each_cell(wall_rim, [&](const Index& cell) {
      below_[upper_vertex(cell)] += below_[beside(upper_vertex(cell), 2 * axis)];
    });
  }
}

bool Band::holds(const Index& cell, int side) const {
  int count = 0;
  for (int corner = 0; corner < 1 << dimension_; ++corner) {
    Index vertex = cell;
    int sign = 1;
    for (int axis = 0; axis < dimension_; ++axis) {
      const bool is_upper = (corner >> axis & 1) != 0;
      if (axis == side / 2) {
        vertex[axis] += side % 2 + (is_upper ? reach_.along : -reach_.along);
      } else {
        vertex[axis] += is_upper ? reach_.across + 1 : -reach_.across;
      }
      if (!is_upper) sign = -sign;
    }
    count += sign * below_[vertex];
  }
  return count > 0;
}

}  // namespace squall
