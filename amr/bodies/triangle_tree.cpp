#include "amr/bodies/triangle_tree.hpp"

#include <algorithm>
#include <utility>

namespace squall {
namespace {

constexpr int triangles_per_leaf = 4;

double squared_gap(const Point& a, const Point& b) { return dot(a - b, a - b); }

double squared_gap(const Bounds& bounds, const Point& point) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap =
        point[axis] - std::clamp(point[axis], bounds.lower[axis], bounds.upper[axis]);
    sum += gap * gap;
  }
  return sum;
}

Point closest_on(const Triangle& triangle, const Point& point) {
  const Point normal = area_of(triangle);
  const bool is_flat = !(dot(normal, normal) > 0);
  std::optional<Point> on_edge;
  for (int corner = 0; corner < 3; ++corner) {
    const Point& start = triangle[corner];
    const Point edge = triangle[(corner + 1) % 3] - start;
    if (!is_flat && dot(cross(edge, point - start), normal) > 0) continue;
    const double along = edge == Point{} ? 0 : dot(point - start, edge) / dot(edge, edge);
    const Point foot = start + std::clamp(along, 0.0, 1.0) * edge;
    if (!on_edge || squared_gap(foot, point) < squared_gap(*on_edge, point)) on_edge = foot;
  }
  if (on_edge) return *on_edge;
  return point - dot(point - triangle[0], normal) / dot(normal, normal) * normal;
}

/// +1 where the ray from the origin along x leaves through the triangle, and -1 where it enters.
/// An edge gives its two triangles opposite counts whatever the round-off, so no ray slips between.
int crossings(const Triangle& triangle) {
  int turns = 0;
  for (int corner = 0; corner < 3; ++corner) {
    const Point& from = triangle[corner];
    const Point& to = triangle[(corner + 1) % 3];
    const bool rises = to[2] > 0;
    if ((from[2] > 0) == rises) continue;
    const Point& low = rises ? from : to;
    const Point& high = rises ? to : from;
    if (low[1] * high[2] > high[1] * low[2]) turns += rises ? 1 : -1;
  }
  return turns * volume_of(triangle, {}) > 0 ? turns : 0;
}

}  // namespace

struct TriangleTree::Item {
  Point center;
  int triangle;
};

TriangleTree::TriangleTree(Triangles triangles) : triangles_(std::move(triangles)) {
  std::vector<Item> items;
  items.reserve(triangles_.size());
  for (const auto& [a, b, c] : triangles_)
    items.push_back({(a + b + c) / 3, static_cast<int>(items.size())});
  build(items, 0, static_cast<int>(items.size()));
  Triangles sorted;
  sorted.reserve(items.size());
  for (const Item& item : items) sorted.push_back(triangles_[item.triangle]);
  triangles_ = std::move(sorted);
}

void TriangleTree::build(std::vector<Item>& items, int first, int count) {
  const auto begin = items.begin() + first;
  const std::size_t node = nodes_.size();
  nodes_.push_back({{}, first, count});
  if (count <= triangles_per_leaf) {
    for (auto item = begin; item < begin + count; ++item) {
      for (const Point& corner : triangles_[item->triangle]) nodes_[node].bounds.include(corner);
    }
    return;
  }
  Bounds centers;
  for (auto item = begin; item < begin + count; ++item) centers.include(item->center);
  std::ranges::nth_element(
      begin, begin + count / 2, begin + count, {},
      [axis = centers.longest_axis()](auto& item) { return item.center[axis]; });
  build(items, first, count / 2);
  const auto second = static_cast<int>(nodes_.size());
  build(items, first + count / 2, count - count / 2);
  nodes_[node] = {nodes_[node + 1].bounds, second, 0};
  nodes_[node].bounds.include(nodes_[second].bounds);
}

template <class Enters, class Use>
bool TriangleTree::any_triangle(int node, const Enters& enters, const Use& use) const {
  const auto& [bounds, first, count] = nodes_[node];
  if (!enters(bounds)) return false;
  if (count == 0) return any_triangle(node + 1, enters, use) || any_triangle(first, enters, use);
  return std::any_of(&triangles_[first], &triangles_[first] + count, use);
}

void TriangleTree::find_closest(int node, const Point& point, double& squared,
                                std::optional<Hit>& hit) const {
  const auto& [bounds, first, count] = nodes_[node];
  for (int number = first; number < first + count; ++number) {
    Bounds around;
    for (const Point& corner : triangles_[number]) around.include(corner);
    if (squared_gap(around, point) >= squared) continue;
    const Point foot = closest_on(triangles_[number], point);
    if (squared_gap(foot, point) >= squared) continue;
    squared = squared_gap(foot, point);
    hit = {foot, &triangles_[number]};
  }
  if (count > 0) return;
  std::pair near{squared_gap(nodes_[node + 1].bounds, point), node + 1};
  std::pair far{squared_gap(nodes_[first].bounds, point), first};
  if (far < near) std::swap(near, far);
  if (near.first < squared) find_closest(near.second, point, squared, hit);
  if (far.first < squared) find_closest(far.second, point, squared, hit);
}

std::optional<TriangleTree::Hit> TriangleTree::closest(const Point& point, double reach) const {
  double squared = reach * reach;
  std::optional<Hit> hit;
  find_closest(0, point, squared, hit);
  return hit;
}

bool TriangleTree::may_touch(const Bounds& bounds) const {
  const Point center = bounds.center();
  const double squared_radius = squared_gap(center, bounds.lower);
  return any_triangle(
      0, [&](const Bounds& box) { return !box.within(bounds).is_empty(); },
      [&](const Triangle& triangle) {
        return squared_gap(closest_on(triangle, center), center) <= squared_radius;
      });
}

int TriangleTree::winding(const Point& point, const std::array<double, 2>& slopes) const {
  const double slack = 1e-12 * bounds().diagonal();
  const auto is_on_ray = [&](const Bounds& box) {
    const Point lower = box.lower - point;
    const Point upper = box.upper - point;
    const auto spans = [&](int axis) {
      return lower[axis] - slopes[axis - 1] * upper[0] <= slack &&
             upper[axis] - slopes[axis - 1] * lower[0] >= -slack;
    };
    return upper[0] >= 0 && spans(1) && spans(2);
  };
  int turns = 0;
  any_triangle(0, is_on_ray, [&](Triangle triangle) {
    for (Point& corner : triangle) {
      corner = corner - point;
      for (const int axis : {1, 2})
        corner[axis] = std::fma(-slopes[axis - 1], corner[0], corner[axis]);
    }
    turns += crossings(triangle);
    return false;
  });
  return turns;
}

}  // namespace squall
