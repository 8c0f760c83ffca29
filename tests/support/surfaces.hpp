// Closed surfaces that face outwards, and STL files of them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

#include "amr/bodies/triangles.hpp"

namespace squall::test {

/// Each face of a cube from -1 to 1 is `steps` squares wide, and `place` moves the corners.
template <class Place>
Triangles cube_surface(int steps, Place place) {
  Triangles surface;
  for (int side = 0; side < 6; ++side) {
    const auto corner = [&](int i, int j) {
      const double sign = side % 2 == 0 ? -1 : 1;
      Point point{};
      point[side / 2] = sign;
      point[(side / 2 + 1) % 3] = sign * (2 * i - steps) / steps;
      point[(side / 2 + 2) % 3] = 1.0 * (2 * j - steps) / steps;
      return place(point);
    };
    for (int i = 0; i < steps; ++i) {
      for (int j = 0; j < steps; ++j) {
        surface.push_back({corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)});
        surface.push_back({corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)});
      }
    }
  }
  return surface;
}

inline Triangles brick_surface(const Point& lower, const Point& upper) {
  return cube_surface(1, [&](Point point) {
    for (int axis = 0; axis < 3; ++axis) point[axis] = (point[axis] < 0 ? lower : upper)[axis];
    return point;
  });
}

inline Triangles ball_surface(const Point& center, double radius, int steps) {
  return cube_surface(steps, [&](const Point& point) { return center + radius * unit(point); });
}

inline std::string text_stl(const Triangles& surface, const std::string& name = "part") {
  std::string text = "solid " + name + "\n";
  for (const Triangle& triangle : surface) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (const Point& corner : triangle)
      text += fmt::format("   vertex {}\n", fmt::join(corner, " "));
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid " + name + "\n";
}

inline std::string binary_stl(const Triangles& surface, std::string header = "") {
  header.resize(80, ' ');
  const auto add = [&](auto value) {
    header.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  add(static_cast<std::uint32_t>(surface.size()));
  for (const Triangle& triangle : surface) {
    add(std::array<float, 3>{});
    for (int n = 0; n < 9; ++n) add(static_cast<float>(triangle[n / 3][n % 3]));
    add(std::uint16_t{});
  }
  return header;
}

}  // namespace squall::test
