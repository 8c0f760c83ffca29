#pragma once

#include <optional>

#include "amr/bodies/bounds.hpp"
#include "amr/bodies/triangles.hpp"

namespace squall {

/// A hierarchy of bounding boxes over triangles.
class TriangleTree {
 public:
  struct Hit {
    Point point;
    const Triangle* triangle;
  };

  /// There is at least one.
  explicit TriangleTree(Triangles triangles);

  [[nodiscard]] const Bounds& bounds() const { return nodes_[0].bounds; }
  [[nodiscard]] std::optional<Hit> closest(const Point& point, double reach) const;
  /// Is true if a triangle meets `bounds`, and false if none meets the sphere around them.
  [[nodiscard]] bool may_touch(const Bounds& bounds) const;
  /// How often closed surfaces wrap around a point, by the crossings of a ray along `(1, slopes)`.
  [[nodiscard]] int winding(const Point& point, const std::array<double, 2>& slopes) const;

  /// No face of a real part is parallel to this ray.
  static constexpr std::array<double, 2> skew{0.0137310559, 0.0091287093};

 private:
  /// The first child follows its parent.
  struct Node {
    Bounds bounds;
    int first;  ///< triangle of a leaf, or else the second child
    int count;  ///< 0 unless it is a leaf
  };
  struct Item;

  void build(std::vector<Item>& items, int first, int count);
  /// Calls `use` with the triangles in boxes that `enters` accepts, until it returns true.
  template <class Enters, class Use>
  bool any_triangle(int node, const Enters& enters, const Use& use) const;
  void find_closest(int node, const Point& point, double& squared, std::optional<Hit>& hit) const;

  Triangles triangles_;
  std::vector<Node> nodes_;
};

}  // namespace squall
