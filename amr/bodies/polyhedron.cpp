#include "amr/bodies/polyhedron.hpp"

#include <set>
#include <utility>

#include "amr/bodies/cut_view.hpp"
#include "amr/bodies/triangle_tree.hpp"
#include "amr/errors.hpp"

namespace squall {
namespace {

class Polyhedron final : public Shape {
 public:
  Polyhedron(Triangles surface, const Bounds& bounds, int dimension, double reach)
      : tree_(std::move(surface)),
        bounds_(bounds),
        slopes_{TriangleTree::skew[0], dimension == 3 ? TriangleTree::skew[1] : 0},
        reach_(reach) {}

  [[nodiscard]] double distance(const Point& point) const override {
    const auto found = nearest(point, reach_);
    return found ? found->distance : (holds(point) ? -reach_ : reach_);
  }

  [[nodiscard]] std::optional<Nearest> nearest(const Point& point, double reach) const override {
    const auto hit = tree_.closest(point, reach);
    if (!hit) return std::nullopt;
    const double gap = norm(point - hit->point);
    const double distance = holds(point) ? -gap : gap;
    const double step = 1e-4 * reach_;
    if (gap > step / 2) return Nearest{distance, (point - hit->point) / distance};
    const Point normal = unit(area_of(*hit->triangle));
    // A face between solids that touch or overlap is no part of the surface.
    const bool is_buried = holds(point + step * normal) && holds(point - step * normal);
    return Nearest{is_buried ? -step : distance, normal};
  }

  [[nodiscard]] Placing place(const Bounds& bounds) const override {
    if (tree_.may_touch(bounds)) return Placing::unsure;
    return holds(bounds.center()) ? Placing::inside : Placing::outside;
  }

  [[nodiscard]] Bounds bounds() const override { return bounds_; }

 private:
  [[nodiscard]] bool holds(const Point& point) const { return tree_.winding(point, slopes_) != 0; }

  TriangleTree tree_;
  Bounds bounds_;
  std::array<double, 2> slopes_;
  double reach_;
};

Bounds bounds_of(const Triangles& surface) {
  Bounds bounds;
  for (const Triangle& triangle : surface) {
    for (const Point& corner : triangle) bounds.include(corner);
  }
  return bounds;
}

/// Moves the faces that lie in a side of the domain outwards by `depth`, which is negative at a
/// lower side, and adds walls around them.
void extrude(Triangles& surface, int axis, double side, double slack, double depth) {
  Point shift{};
  shift[axis] = depth;
  std::multiset<std::array<Point, 2>> outline;
  for (Triangle& triangle : surface) {
    const auto is_flush = [&](const Point& corner) {
      return std::abs(corner[axis] - side) < slack;
    };
    if (!std::ranges::all_of(triangle, is_flush) || dot(area_of(triangle), shift) < 0) continue;
    for (int corner = 0; corner < 3; ++corner) {
      const Point& from = triangle[corner];
      const Point& to = triangle[(corner + 1) % 3];
      if (const auto reverse = outline.find({to, from}); reverse != outline.end()) {
        outline.erase(reverse);
      } else {
        outline.insert({from, to});
      }
    }
    for (Point& corner : triangle) corner = corner + shift;
  }
  for (const auto& [from, to] : outline) {
    surface.push_back({from, to, to + shift});
    surface.push_back({from, to + shift, from + shift});
  }
}

/// Each segment of the section becomes a triangle that stands on z = 0, which is all that distances
/// and rays within that plane can tell of it.
Triangles section(const Triangles& surface, double z, double height) {
  Triangles fence;
  for (const Triangle& triangle : surface) {
    std::array<std::optional<Point>, 2> ends;
    for (int corner = 0; corner < 3; ++corner) {
      const Point& from = triangle[corner];
      const Point& to = triangle[(corner + 1) % 3];
      const bool rises = to[2] > z;
      if ((from[2] > z) == rises) continue;
      const Point& low = rises ? from : to;
      const Point& high = rises ? to : from;
      const double part = (z - low[2]) / (high[2] - low[2]);
      ends[rises ? 1 : 0] = {std::lerp(low[0], high[0], part), std::lerp(low[1], high[1], part), 0};
    }
    if (ends[0] && ends[1] && ends[0] != ends[1])
      fence.push_back({*ends[0], *ends[1], (*ends[0] + *ends[1]) / 2 + Point{0, 0, height}});
  }
  if (fence.empty()) {
    throw InputError(
        "a 2D mesh takes the section through the middle of the surface's extent along z, and that "
        "is empty; turn it with rotation, or use a 3D mesh");
  }
  return fence;
}

}  // namespace

ShapePointer make_polyhedron(const Box& domain, int level, Triangles surface) {
  const double reach = (distance_reach + 1) * greatest_spacing(domain, level);
  Bounds bounds = bounds_of(surface);
  for (int axis = 0; axis < domain.dimension; ++axis) {
    // A file holds six or seven digits.
    const double slack =
        std::min(1e-5 * (std::abs(domain.lower[axis]) + std::abs(domain.upper[axis])),
                 0.01 * domain.spacing(axis, level));
    extrude(surface, axis, domain.lower[axis], slack, -reach);
    extrude(surface, axis, domain.upper[axis], slack, reach);
  }
  if (domain.dimension == 2) {
    surface = section(surface, bounds.center()[2], reach);
    bounds.lower[2] = bounds.upper[2] = 0;
    bounds = bounds.within(bounds_of(surface));
  }
  return repeated(
      domain, std::make_shared<Polyhedron>(std::move(surface), bounds, domain.dimension, reach));
}

}  // namespace squall
