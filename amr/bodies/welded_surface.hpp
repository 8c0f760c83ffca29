#pragma once

#include <span>

#include "amr/bodies/triangles.hpp"

namespace squall {

/// Triangles that share their corners, such that an even number meet at every edge.
class WeldedSurface {
 public:
  using Face = std::array<int, 3>;
  /// One face's use of an edge.
  struct Side {
    std::array<int, 2> ends;  ///< in ascending order
    int face;
    bool ascends;
  };

  /// Mends what exporters leave behind: corners that differ by round-off, corners in the middle of
  /// a neighbour's edge, and repeated triangles. Throws `InputError` if a hole remains.
  explicit WeldedSurface(const Triangles& triangles);

  [[nodiscard]] int face_count() const { return static_cast<int>(faces_.size()); }
  [[nodiscard]] Triangle triangle(int face) const;
  [[nodiscard]] const Point& vertex(int number) const { return vertices_[number]; }

  /// Calls `visit(sides)` for each edge.
  template <class Visit>
  void each_edge(Visit visit) const {
    for (std::size_t first = 0, last = 0; first < sides_.size(); first = last) {
      while (last < sides_.size() && sides_[last].ends == sides_[first].ends) ++last;
      visit(std::span(sides_).subspan(first, last - first));
    }
  }

 private:
  /// Also drops faces that have collapsed.
  void find_edges();
  /// Calls `visit(vertex)` for the ends of open edges that lie on a segment, within the tolerance.
  template <class Visit>
  void each_open_vertex_on(const Point& from, const Point& to, Visit visit) const;
  void merge_open_vertices();
  void split_open_edges();
  void drop_repeated_faces();

  std::vector<Point> vertices_;
  std::vector<Face> faces_;
  double tolerance_ = 0;
  std::vector<Side> sides_;
  std::vector<Side> open_;          ///< one of each edge with an odd number
  std::vector<int> open_vertices_;  ///< in ascending order, which is also that of x
};

}  // namespace squall
