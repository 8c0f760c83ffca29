#pragma once

#include <string>
#include <vector>

#include "amr/bodies/shape.hpp"

namespace squall {

struct Body {
  std::string name;
  ShapePointer shape;
  int level = 0;  ///< of the cells on its surface
  bool is_slip = false;
  bool holds_fluid = false;  ///< a duct: the solid is what lies outside the shape

  /// As those of `Shape`, for the body's solid.
  [[nodiscard]] double distance(const Point& point) const;
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point, double reach) const;
  [[nodiscard]] Placing place(const Bounds& bounds) const;
};

/// The union of all bodies. Distances are positive in the fluid, and points lie in the box.
class Solid {
 public:
  /// A leaf coarser than a body's level is refined within this many of its own cells of the
  /// surface. So all that a patch reads is on one side of the surface, or on the body's level.
  static constexpr double coarse_clearance = 4.01;
  /// A leaf of the body's level is not refined within this many cells.
  static constexpr double fine_clearance = 6;

  /// A body so near to a finer one that its surface would cross levels takes the finer level.
  Solid(const Box& box, std::vector<Body> bodies);

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }

  /// As those of `Shape`.
  [[nodiscard]] double distance(const Point& point) const;
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point, double reach) const;
  [[nodiscard]] Placing place(const Bounds& bounds) const;
  /// The body with the least distance.
  [[nodiscard]] int body_at(const Point& point) const;
  /// Whether a point is inside a body, and not just on its surface.
  [[nodiscard]] bool hides(const Point& point) const;

  /// Whether the surface of `body`, where no other covers it, comes within that many of a patch's
  /// cells of it, along every axis. May be true up to about a cell further away.
  [[nodiscard]] bool is_near(int body, const Location& patch, double cells) const;

 private:
  [[nodiscard]] bool may_cross(int body, const Bounds& bounds, int level) const;
  [[nodiscard]] bool is_crowded_by(int body, int finer, const Location& patch) const;
  bool raise_a_level();

  Box box_;
  std::vector<Body> bodies_;
};

/// The patches of the coarsest level.
std::vector<Location> coarsest_patches(const Box& box);

}  // namespace squall
