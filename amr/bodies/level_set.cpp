// A shape given by a formula that has the right sign, but need not be a distance.
#include "amr/bodies/points.hpp"
#include "amr/bodies/shape.hpp"
#include "amr/expression/interval.hpp"

namespace squall {
namespace {

class LevelSet final : public Shape {
 public:
  LevelSet(const Box& domain, int finest_level, const Expression& formula)
      : program_({formula}),
        dimension_(domain.dimension),
        step_(1e-3 * least_spacing(domain, finest_level)),
        far_(norm(domain.upper - domain.lower)) {}

  [[nodiscard]] double distance(const Point& point) const override {
    return linearised(point).distance;
  }

  /// Newton's method finds a point of the surface, and the tangent plane there gives the distance.
  [[nodiscard]] std::optional<Nearest> nearest(const Point& point, double reach) const override {
    constexpr int most_steps = 6;
    const Nearest first = linearised(point);
    if (std::abs(first.distance) > 4 * reach || first.normal == Point{}) return std::nullopt;
    Nearest last = first;
    Point foot = point;
    for (int step = 0; step < most_steps && std::abs(last.distance) > step_; ++step) {
      foot = foot - last.distance * last.normal;
      last = linearised(foot);
    }
    const double to_plane = last.distance + dot(point - foot, last.normal);
    const bool has_landed = std::abs(last.distance) <= step_ && to_plane * first.distance >= 0;
    return has_landed ? Nearest{to_plane, last.normal} : first;
  }

  [[nodiscard]] Placing place(const Bounds& bounds) const override {
    const auto& [lower, upper] = bounds;
    const Interval range = bounds_of(
        program_, {{{lower[0], upper[0]}, {lower[1], upper[1]}, {lower[2], upper[2]}}}, 0);
    if (!range.has_numbers() || range.lower > 0) return Placing::outside;
    return range.upper < 0 && !range.has_nan ? Placing::inside : Placing::unsure;
  }

  [[nodiscard]] Bounds bounds() const override {
    return {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  }

 private:
  /// The normal is 0 where the formula has no slope.
  [[nodiscard]] Nearest linearised(const Point& point) const {
    const double value = program_.value_at(point, 0);
    Point slope{};
    for (int axis = 0; axis < dimension_; ++axis) {
      Point offset{};
      offset[axis] = step_;
      const double rise = program_.value_at(point + offset, 0) - value;
      const double fall = value - program_.value_at(point - offset, 0);
      slope[axis] = (std::isnan(rise) ? fall : std::isnan(fall) ? rise : (rise + fall) / 2) / step_;
    }
    const double length = norm(slope);
    if (length > 0 && std::isfinite(length))
      return {std::clamp(value / length, -far_, far_), slope / length};
    return {value == 0 ? 0 : (value < 0 ? -far_ : far_), {}};
  }

  Program program_;
  int dimension_;
  double step_;
  double far_;
};

}  // namespace

ShapePointer make_level_set(const Box& domain, int finest_level, const Expression& formula) {
  return std::make_shared<LevelSet>(domain, finest_level, formula);
}

}  // namespace squall
