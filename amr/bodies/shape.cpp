#include "amr/bodies/shape.hpp"

#include <utility>
#include <vector>

#include "amr/bodies/points.hpp"

namespace squall {
namespace {

class Sphere final : public Shape {
 public:
  Sphere(const Point& center, double radius) : center_(center), radius_(radius) {}

  [[nodiscard]] double distance(const Point& point) const override {
    return norm(point - center_) - radius_;
  }
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point,
                                               double /*reach*/) const override {
    return Nearest{distance(point), point == center_ ? Point{1, 0, 0} : unit(point - center_)};
  }
  [[nodiscard]] Bounds bounds() const override {
    const Point corner{radius_, radius_, radius_};
    return {center_ - corner, center_ + corner};
  }

 private:
  Point center_;
  double radius_;
};

/// Its corners may be infinite.
class Cuboid final : public Shape {
 public:
  explicit Cuboid(const Bounds& corners) : corners_(corners) {}

  [[nodiscard]] double distance(const Point& point) const override { return seen(point).distance; }
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point,
                                               double /*reach*/) const override {
    return seen(point);
  }
  [[nodiscard]] Placing place(const Bounds& bounds) const override {
    if (bounds.within(corners_).is_empty()) return Placing::outside;
    return distance(bounds.lower) < 0 && distance(bounds.upper) < 0 ? Placing::inside
                                                                    : Placing::unsure;
  }
  [[nodiscard]] Bounds bounds() const override { return corners_; }

 private:
  [[nodiscard]] Nearest seen(const Point& point) const {
    Point beyond{};
    Nearest face{-HUGE_VAL, {1, 0, 0}};
    for (int axis = 0; axis < 3; ++axis) {
      const double below = corners_.lower[axis] - point[axis];
      const double above = point[axis] - corners_.upper[axis];
      const double gap = std::max(below, above);
      const double sign = above > below ? 1 : -1;
      beyond[axis] = sign * std::max(gap, 0.0);
      if (gap <= face.distance) continue;
      face = {gap, {}};
      face.normal[axis] = sign;
    }
    return face.distance > 0 ? Nearest{norm(beyond), unit(beyond)} : face;
  }

  Bounds corners_;
};

/// The union of shifted copies.
class Copies final : public Shape {
 public:
  Copies(ShapePointer shape, std::vector<Point> shifts)
      : shape_(std::move(shape)), shifts_(std::move(shifts)) {}

  [[nodiscard]] double distance(const Point& point) const override {
    double least = HUGE_VAL;
    for (const Point& shift : shifts_) least = std::min(least, shape_->distance(point - shift));
    return least;
  }
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point, double reach) const override {
    std::optional<Nearest> least;
    for (const Point& shift : shifts_) {
      const auto found = shape_->nearest(point - shift, reach);
      if (found && (!least || found->distance < least->distance)) least = found;
    }
    return least;
  }
  [[nodiscard]] Placing place(const Bounds& bounds) const override {
    Placing all = Placing::outside;
    for (const Point& shift : shifts_) {
      const Placing one = shape_->place({bounds.lower - shift, bounds.upper - shift});
      if (one == Placing::inside) return one;
      if (one == Placing::unsure) all = one;
    }
    return all;
  }
  [[nodiscard]] Bounds bounds() const override { return shape_->bounds(); }

 private:
  ShapePointer shape_;
  std::vector<Point> shifts_;
};

}  // namespace

Placing Shape::place(const Bounds& bounds) const {
  const double from_center = distance(bounds.center());
  if (std::abs(from_center) <= bounds.diagonal() / 2) return Placing::unsure;
  return from_center > 0 ? Placing::outside : Placing::inside;
}

ShapePointer make_sphere(const Box& domain, const Point& center, double radius) {
  return repeated(domain, std::make_shared<Sphere>(center, radius));
}

ShapePointer make_box(const Box& domain, Bounds corners) {
  for (int axis = 0; axis < 3; ++axis) {
    const double period = domain.upper[axis] - domain.lower[axis];
    const double slack = 1e-6 * domain.spacing(axis, 0);
    const bool is_endless = axis >= domain.dimension ||
                            (domain.periodic[axis] && corners.width(axis) >= period - slack);
    const bool has_sides = !domain.periodic[axis];
    if (is_endless || (has_sides && corners.lower[axis] <= domain.lower[axis] + slack))
      corners.lower[axis] = -HUGE_VAL;
    if (is_endless || (has_sides && corners.upper[axis] >= domain.upper[axis] - slack))
      corners.upper[axis] = HUGE_VAL;
  }
  return repeated(domain, std::make_shared<Cuboid>(corners));
}

ShapePointer repeated(const Box& domain, ShapePointer shape) {
  const Bounds bounds = shape->bounds();
  std::vector<Point> shifts{Point{}};
  for (int axis = 0; axis < domain.dimension; ++axis) {
    if (!domain.periodic[axis] || std::isinf(bounds.width(axis))) continue;
    const double period = domain.upper[axis] - domain.lower[axis];
    // A copy just beyond a side is the nearest surface to the cells there.
    const double reach = 4 * greatest_spacing(domain, 0);
    for (const Point& earlier : std::vector(shifts)) {
      for (const double shift : {-period, period}) {
        if (bounds.upper[axis] + shift < domain.lower[axis] - reach ||
            bounds.lower[axis] + shift > domain.upper[axis] + reach)
          continue;
        shifts.emplace_back(earlier)[axis] = shift;
      }
    }
  }
  return make_copies(std::move(shape), std::move(shifts));
}

ShapePointer make_copies(ShapePointer shape, std::vector<Point> shifts) {
  if (shifts == std::vector<Point>(1)) return shape;
  return std::make_shared<Copies>(std::move(shape), std::move(shifts));
}

double least_spacing(const Box& box, int level) {
  double least = HUGE_VAL;
  for (int axis = 0; axis < box.dimension; ++axis)
    least = std::min(least, box.spacing(axis, level));
  return least;
}

double greatest_spacing(const Box& box, int level) {
  return std::max({box.spacing(0, level), box.spacing(1, level), box.spacing(2, level)});
}

}  // namespace squall
