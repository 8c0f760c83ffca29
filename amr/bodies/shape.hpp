#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "amr/bodies/bounds.hpp"
#include "amr/expression/expression.hpp"

namespace squall {

/// The surface as seen from a point.
struct Nearest {
  double distance;  ///< negative inside
  Point normal;     ///< of length 1, along which the distance grows
};

/// Where a box of positions lies.
enum class Placing { outside, inside, unsure };

/// A region of space. Unused coordinates are 0. Any thread may call it.
class Shape {
 public:
  virtual ~Shape() = default;

  /// Negative inside, and the true distance at least next to the surface.
  [[nodiscard]] virtual double distance(const Point& point) const = 0;
  /// May be nothing if the surface is further away than `reach`.
  [[nodiscard]] virtual std::optional<Nearest> nearest(const Point& point, double reach) const = 0;
  /// Is `unsure` wherever the surface touches `bounds`, and less often elsewhere as they shrink.
  /// The default relies on a true distance.
  [[nodiscard]] virtual Placing place(const Bounds& bounds) const;
  /// The shape lies within these, apart from its copies and what goes on beyond the domain.
  [[nodiscard]] virtual Bounds bounds() const = 0;
};

using ShapePointer = std::shared_ptr<const Shape>;

/// These three are shapes in `domain`, and repeat across its periodic sides. A sphere is a circle
/// in 2D. A box that reaches a side goes on beyond it, so that a duct is open there.
ShapePointer make_sphere(const Box& domain, const Point& center, double radius);
ShapePointer make_box(const Box& domain, Bounds corners);
ShapePointer repeated(const Box& domain, ShapePointer shape);
/// The union of copies that are moved by `shifts`.
ShapePointer make_copies(ShapePointer shape, std::vector<Point> shifts);

/// Where a smooth formula of position is negative; NaN is outside. `finest_level` gives the scale.
ShapePointer make_level_set(const Box& domain, int finest_level, const Expression& formula);

/// The smallest and the largest of a level's spacings.
double least_spacing(const Box& box, int level);
double greatest_spacing(const Box& box, int level);

}  // namespace squall
