#include "solvers/sides.hpp"

#include <algorithm>

namespace squall {
namespace {

std::ptrdiff_t solid_parts(const Side& side) {
  return std::count_if(side.begin(), side.end(),
                       [](const Boundary& part) { return is_solid(part.type); });
}

}  // namespace

std::vector<Expression> merge_parts(
    const Side& side,
    const std::function<std::vector<Expression>(const Boundary&)>& values_of_part) {
  std::vector<Expression> values = values_of_part(side.back());
  for (auto earlier = side.rbegin() + 1; earlier != side.rend(); ++earlier) {
    const std::vector<Expression> own = values_of_part(*earlier);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = select(earlier->where, own[i], values[i]);
  }
  return values;
}

Point middle_of_side(const Box& box, int side) {
  Point middle{};
  for (int axis = 0; axis < 3; ++axis) middle[axis] = 0.5 * (box.lower[axis] + box.upper[axis]);
  middle[side / 2] = (side % 2 == 0 ? box.lower : box.upper)[side / 2];
  return middle;
}

const Boundary& part_at(const Side& side, const Point& point, double time) {
  return *std::find_if(side.begin(), side.end() - 1,
                       [&](const Boundary& part) { return part.where.evaluate(point, time) != 0; });
}

int walled_sides(const FlowCase& flow) {
  int bits = 0;
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    if (solid_parts(flow.sides[side]) > 0) bits |= 1 << side;
  }
  return bits;
}

bool is_partly_solid(const Side& side) {
  return solid_parts(side) > 0 && solid_parts(side) < std::ssize(side);
}

bool has_partly_solid_side(const FlowCase& flow) {
  return std::any_of(flow.sides.begin(),
                     flow.sides.begin() + std::ptrdiff_t{2} * flow.box.dimension, is_partly_solid);
}

}  // namespace squall
