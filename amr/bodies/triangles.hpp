#pragma once

#include <array>
#include <vector>

#include "amr/bodies/points.hpp"

namespace squall {

/// On a closed surface, its corners run anticlockwise as seen from outside.
using Triangle = std::array<Point, 3>;
using Triangles = std::vector<Triangle>;

/// Along the normal, and as long as the area.
inline Point area_of(const Triangle& triangle) {
  return cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) / 2;
}

/// Of the pyramid from `apex`; negative if that lies in front.
inline double volume_of(const Triangle& triangle, const Point& apex) {
  return dot(triangle[0] - apex, area_of(triangle)) / 3;
}

}  // namespace squall
