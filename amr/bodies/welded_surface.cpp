#include "amr/bodies/welded_surface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "amr/bodies/bounds.hpp"
#include "amr/errors.hpp"

namespace squall {
namespace {

/// Mending takes up to the square of their number.
constexpr std::size_t most_edges_to_mend = 30000;

}  // namespace

WeldedSurface::WeldedSurface(const Triangles& triangles) : faces_(triangles.size()) {
  std::vector<std::pair<Point, int>> corners;
  corners.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (const Point& corner : triangle) corners.emplace_back(corner, corners.size());
  }
  std::ranges::sort(corners);
  Bounds bounds;
  for (const auto& [point, corner] : corners) {
    if (vertices_.empty() || vertices_.back() != point) vertices_.push_back(point);
    faces_[corner / 3][corner % 3] = static_cast<int>(vertices_.size()) - 1;
    bounds.include(point);
  }
  // Six digits of the size, or single precision far from the origin.
  tolerance_ = 1e-5 * bounds.diagonal() + 2e-7 * norm(bounds.center());

  find_edges();
  for (const auto mend : {&WeldedSurface::merge_open_vertices, &WeldedSurface::drop_repeated_faces,
                          &WeldedSurface::split_open_edges}) {
    if (open_.empty() || open_.size() > most_edges_to_mend) break;
    (this->*mend)();
    find_edges();
  }
  if (open_.empty()) return;
  throw InputError(fmt::format(
      "the surface has holes: {} edges lack a triangle on one side, such as that from ({:.6g}) to "
      "({:.6g}); export it as a closed solid, or fill the holes in a mesh editor",
      open_.size(), fmt::join(vertices_[open_[0].ends[0]], ", "),
      fmt::join(vertices_[open_[0].ends[1]], ", ")));
}

Triangle WeldedSurface::triangle(int face) const {
  const auto [a, b, c] = faces_[face];
  return {vertices_[a], vertices_[b], vertices_[c]};
}

void WeldedSurface::find_edges() {
  std::erase_if(faces_, [](const Face& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; });
  sides_.clear();
  for (int face = 0; face < face_count(); ++face) {
    for (int corner = 0; corner < 3; ++corner) {
      const int from = faces_[face][corner];
      const int to = faces_[face][(corner + 1) % 3];
      sides_.push_back({{std::min(from, to), std::max(from, to)}, face, from < to});
    }
  }
  std::ranges::sort(sides_, {}, &Side::ends);
  open_.clear();
  std::set<int> ends;
  each_edge([&](std::span<const Side> sides) {
    if (sides.size() % 2 == 0) return;
    open_.push_back(sides[0]);
    ends.insert(sides[0].ends.begin(), sides[0].ends.end());
  });
  open_vertices_.assign(ends.begin(), ends.end());
}

template <class Visit>
void WeldedSurface::each_open_vertex_on(const Point& from, const Point& to, Visit visit) const {
  const auto x_of = [&](int vertex) { return vertices_[vertex][0]; };
  const Point along = unit(to - from);
  const double length = norm(to - from);
  for (auto vertex = std::ranges::lower_bound(open_vertices_, from[0] - tolerance_, {}, x_of);
       vertex < open_vertices_.end() && x_of(*vertex) <= to[0] + tolerance_; ++vertex) {
    const Point arm = vertices_[*vertex] - from;
    const Point gap = arm - std::clamp(dot(arm, along), 0.0, length) * along;
    if (dot(gap, gap) <= tolerance_ * tolerance_) visit(*vertex);
  }
}

void WeldedSurface::merge_open_vertices() {
  std::vector<int> merged(vertices_.size());
  std::iota(merged.begin(), merged.end(), 0);
  for (const int vertex : open_vertices_) {
    each_open_vertex_on(vertices_[vertex], vertices_[vertex], [&](int other) {
      merged[vertex] = std::min(merged[vertex], merged[other]);
    });
  }
  for (Face& face : faces_) {
    for (int& vertex : face) vertex = merged[vertex];
  }
}

// The edges stay where they are: a fan of triangles without area fills the crack.
void WeldedSurface::split_open_edges() {
  for (const auto& [ends, face, ascends] : open_) {
    const auto [low, high] = ends;
    std::vector<std::pair<double, int>> between;
    each_open_vertex_on(vertices_[low], vertices_[high], [&, low = low, high = high](int vertex) {
      if (vertex != low && vertex != high)
        between.emplace_back(norm(vertices_[vertex] - vertices_[low]), vertex);
    });
    std::ranges::sort(between);
    int last = low;
    for (const auto& [distance, vertex] : between) {
      faces_.push_back(ascends ? Face{last, vertex, high} : Face{vertex, last, high});
      last = vertex;
    }
  }
}

void WeldedSurface::drop_repeated_faces() {
  std::set<Face> seen;
  std::erase_if(faces_, [&](Face face) {
    const auto is_open = [&](int vertex) {
      return std::ranges::binary_search(open_vertices_, vertex);
    };
    std::ranges::sort(face);
    return std::ranges::all_of(face, is_open) && !seen.insert(face).second;
  });
}

}  // namespace squall
