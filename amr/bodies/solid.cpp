#include "amr/bodies/solid.hpp"

#include <utility>

#include "amr/bodies/points.hpp"

namespace squall {
namespace {

/// The parts of the box within `cells` of a patch: more than one across a periodic side.
std::vector<Bounds> surroundings(const Box& box, const Location& patch, double cells) {
  std::vector<Bounds> parts{{{}, {}}};
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double end = box.patches(axis, patch.level) * patch_edge;
    const double first = patch.index[axis] * patch_edge - cells;
    const double last = first + patch_edge + 2 * cells;
    std::vector<Bounds> grown;
    for (const double shift : {0.0, -end, end}) {
      const double lower = std::max(first + shift, 0.0);
      const double upper = std::min(last + shift, end);
      if (lower > upper || (shift != 0 && !box.periodic[axis])) continue;
      for (Bounds part : parts) {
        part.lower[axis] = box.coordinate(axis, patch.level, lower);
        part.upper[axis] = box.coordinate(axis, patch.level, upper);
        grown.push_back(part);
      }
    }
    parts = std::move(grown);
  }
  return parts;
}

}  // namespace

double Body::distance(const Point& point) const {
  return holds_fluid ? -shape->distance(point) : shape->distance(point);
}

std::optional<Nearest> Body::nearest(const Point& point, double reach) const {
  const auto found = shape->nearest(point, reach);
  if (found && holds_fluid) return Nearest{-found->distance, -1 * found->normal};
  return found;
}

Placing Body::place(const Bounds& bounds) const {
  const Placing found = shape->place(bounds);
  if (!holds_fluid || found == Placing::unsure) return found;
  return found == Placing::inside ? Placing::outside : Placing::inside;
}

Solid::Solid(const Box& box, std::vector<Body> bodies) : box_(box), bodies_(std::move(bodies)) {
  while (raise_a_level()) {
  }
}

double Solid::distance(const Point& point) const {
  double least = HUGE_VAL;
  for (const Body& body : bodies_) least = std::min(least, body.distance(point));
  return least;
}

std::optional<Nearest> Solid::nearest(const Point& point, double reach) const {
  std::optional<Nearest> least;
  for (const Body& body : bodies_) {
    const auto found = body.nearest(point, reach);
    if (found && (!least || found->distance < least->distance)) least = found;
  }
  return least;
}

Placing Solid::place(const Bounds& bounds) const {
  Placing all = Placing::outside;
  for (const Body& body : bodies_) {
    const Placing one = body.place(bounds);
    if (one == Placing::inside) return one;
    if (one == Placing::unsure) all = one;
  }
  return all;
}

int Solid::body_at(const Point& point) const {
  if (bodies_.size() == 1) return 0;
  std::pair least{HUGE_VAL, 0};
  for (int body = 0; body < std::ssize(bodies_); ++body)
    least = std::min(least, {bodies_[body].distance(point), body});
  return least.second;
}

bool Solid::hides(const Point& point) const {
  // The facets of an STL file stray from the surface that its author had in mind.
  constexpr double cells_of_slack = 0.02;
  return std::ranges::any_of(bodies_, [&](const Body& body) {
    return body.distance(point) < -cells_of_slack * least_spacing(box_, body.level);
  });
}

bool Solid::may_cross(int body, const Bounds& bounds, int level) const {
  if (bodies_[body].place(bounds) != Placing::unsure) return false;
  if (bodies_.size() > 1 && place(bounds) == Placing::inside) return false;
  const int axis = bounds.longest_axis();
  if (bounds.width(axis) <= least_spacing(box_, level)) return true;
  const auto [lower, upper] = bounds.halves(axis);
  return may_cross(body, lower, level) || may_cross(body, upper, level);
}

bool Solid::is_near(int body, const Location& patch, double cells) const {
  return std::ranges::any_of(surroundings(box_, patch, cells), [&](const Bounds& part) {
    return may_cross(body, part, patch.level);
  });
}

// The steps from a finer body's level down to this one's take less than a patch of this one's.
bool Solid::is_crowded_by(int body, int finer, const Location& patch) const {
  if (!is_near(finer, patch, patch_edge + fine_clearance) || !is_near(body, patch, fine_clearance))
    return false;
  if (patch.level == bodies_[body].level) return true;
  for (int which = 0; which < 1 << box_.dimension; ++which) {
    if (is_crowded_by(body, finer, patch.child(which))) return true;
  }
  return false;
}

bool Solid::raise_a_level() {
  for (int body = 0; body < std::ssize(bodies_); ++body) {
    for (int finer = 0; finer < std::ssize(bodies_); ++finer) {
      const auto crowds = [&](const Location& patch) { return is_crowded_by(body, finer, patch); };
      if (bodies_[finer].level <= bodies_[body].level ||
          std::ranges::none_of(coarsest_patches(box_), crowds))
        continue;
      bodies_[body].level = bodies_[finer].level;
      return true;
    }
  }
  return false;
}

std::vector<Location> coarsest_patches(const Box& box) {
  std::vector<Location> patches;
  for (int k = 0; k < box.patches(2, 0); ++k) {
    for (int j = 0; j < box.patches(1, 0); ++j) {
      for (int i = 0; i < box.patches(0, 0); ++i) patches.push_back({0, {i, j, k}});
    }
  }
  return patches;
}

}  // namespace squall
