#include "amr/bodies/survey.hpp"

#include "amr/bodies/cut_view.hpp"
#include "amr/bodies/points.hpp"

namespace squall {
namespace {

/// Boxes of one size, which hold all of a shape's surface in the domain.
std::vector<Bounds> cover(const Box& box, const Shape& shape, double spacing) {
  constexpr std::size_t enough = 20000;
  std::vector<Bounds> parts{{box.lower, box.upper}};
  while (!parts.empty() && parts.size() < enough) {
    const int axis = parts[0].longest_axis();
    if (parts[0].width(axis) <= spacing) break;
    std::vector<Bounds> halves;
    for (const Bounds& part : parts) {
      for (const Bounds& half : part.halves(axis)) {
        if (shape.place(half) == Placing::unsure) halves.push_back(half);
      }
    }
    parts = std::move(halves);
  }
  return parts;
}

double depth_along(const Point& normal, const Point& size) {
  return dot({std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])}, size);
}

bool holds_fluid(const Solid& solid, const Bounds& bounds, double spacing) {
  const Placing placing = solid.place(bounds);
  if (placing != Placing::unsure) return placing == Placing::outside;
  if (solid.distance(bounds.center()) > 0) return true;
  const int axis = bounds.longest_axis();
  return bounds.width(axis) > spacing &&
         std::ranges::any_of(bounds.halves(axis),
                             [&](const Bounds& half) { return holds_fluid(solid, half, spacing); });
}

}  // namespace

SurfaceSurvey survey_surface(const Box& box, const Body& body) {
  const double spacing = least_spacing(box, body.level);
  const Point slack = 1e-3 * Point{spacing, spacing, spacing};
  SurfaceSurvey survey;
  int points = 0;
  int thin = 0;
  double cut_cells = 0;
  const Point cell{box.spacing(0, body.level), box.spacing(1, body.level),
                   box.spacing(2, body.level)};
  for (const Bounds& part : cover(box, *body.shape, spacing)) {
    const auto surface = body.shape->nearest(part.center(), part.diagonal());
    if (!surface) continue;
    const Point point = part.center() - surface->distance * surface->normal;
    if (Bounds{box.lower, box.upper}.within({point - slack, point + slack}).is_empty()) continue;
    ++points;
    const double cell_depth = depth_along(surface->normal, cell);
    const Point size = part.upper - part.lower;
    if (const double depth = depth_along(surface->normal, size);
        std::abs(surface->distance) <= depth / 2) {
      const double area = size[0] * size[1] * (box.dimension == 3 ? size[2] : 1) / depth;
      cut_cells += area * cell_depth / box.cell_volume(body.level);
    }
    if (body.shape->distance(point - 0.999 * cell_depth * surface->normal) < 0) continue;
    ++thin;
    survey.thin_place = point;
  }
  survey.is_in_box = points > 0;
  survey.thin_part = thin / std::max(1.0, 1.0 * points);
  constexpr int usual_rim = 3;
  const double cut_patches = cut_cells * (patch_edge + 2 * usual_rim) / box.patch_cells();
  survey.bytes = cut_patches * CutLayout{box.dimension, usual_rim}.size() * sizeof(double);
  return survey;
}

bool has_fluid(const Solid& solid, int level) {
  const Box& box = solid.box();
  return holds_fluid(solid, {box.lower, box.upper}, least_spacing(box, level));
}

}  // namespace squall
