#include "amr/bodies/cut_patch.hpp"

#include "amr/bodies/cut_cell.hpp"
#include "amr/bodies/points.hpp"
#include "amr/bodies/vertex_block.hpp"

namespace squall {
namespace {

constexpr Point to_center{0.5, 0.5, 0.5};

CutCell cut_at(VertexBlock& vertices, const Index& cell, int dimension) {
  const int corners = 1 << dimension;
  const auto vertex = [&](int corner) {
    return Index{cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1), cell[2] + (corner >> 2)};
  };
  CellCrossings crossings;
  int in_fluid = 0;
  for (int corner = 0; corner < corners; ++corner) {
    crossings.is_fluid[corner] = vertices.is_fluid(vertex(corner));
    in_fluid += crossings.is_fluid[corner] ? 1 : 0;
  }
  if (in_fluid == 0) return {};
  if (in_fluid == corners) return {1, {1, 1, 1}, {}, {}};
  for (int corner = 0; corner < corners; ++corner) {
    for (int axis = 0; axis < dimension; ++axis) {
      if (crossings.is_fluid[corner] != crossings.is_fluid[corner | 1 << axis])
        crossings.open[axis][corner] = vertices.open(axis, vertex(corner));
    }
  }
  return cut_cell(crossings, dimension);
}

void fill_cell(CutPatch& patch, const Solid& solid, VertexBlock& vertices, const Index& cell,
               double reach) {
  const auto value = [&](CutLayout::Array array, int axis = 0) -> double& {
    return patch.values[patch.layout.at(array, axis, cell)];
  };
  const CutCell cut = cut_at(vertices, cell, patch.layout.dimension);
  Nearest surface{cut.volume > 0 ? reach : -reach, {}};
  if (const auto found = solid.nearest(vertices.position(cell, to_center), reach);
      found && std::abs(found->distance) < reach) {
    surface = *found;
  }
  const bool is_close = std::abs(surface.distance) < reach || cut.wall_centroid != Point{};
  const Point on_wall = vertices.position(cell, to_center + cut.wall_centroid);
  value(CutLayout::no_slip) = is_close && solid.bodies()[solid.body_at(on_wall)].is_slip ? 0 : 1;
  value(CutLayout::volume) = cut.volume;
  value(CutLayout::distance) = surface.distance;
  for (int axis = 0; axis < patch.layout.dimension; ++axis) {
    const double sign = vertices.is_mirrored(axis, cell[axis]) ? -1 : 1;
    value(CutLayout::open, axis) = cut.open[axis];
    value(CutLayout::normal, axis) = sign * surface.normal[axis];
    value(CutLayout::centroid, axis) = cut.centroid[axis];
    value(CutLayout::wall_centroid, axis) = cut.wall_centroid[axis];
  }
}

std::vector<WallCell> walls_of(const CutBlock<double>& block, const Solid& solid,
                               const VertexBlock& vertices, int level) {
  const Box& box = solid.box();
  std::vector<WallCell> walls;
  for (int offset = 0; offset < box.patch_cells(); ++offset) {
    const Index cell = cell_of(offset);
    Point area{};
    Point within = to_center;
    for (int axis = 0; axis < box.dimension; ++axis) {
      area[axis] = block.wall_area(axis, cell) * box.cell_volume(level) / box.spacing(axis, level);
      within[axis] += block.wall_centroid(axis, cell);
    }
    if (area == Point{}) continue;
    const Point centroid = vertices.position(cell, within);
    walls.push_back({0, cell, solid.body_at(centroid), centroid, unit(area), norm(area)});
  }
  return walls;
}

}  // namespace

CutPatch::CutPatch(const Solid& solid, const Location& location, int rim)
    : layout{solid.box().dimension, rim} {
  VertexBlock vertices(solid, location, rim);
  kind = vertices.kind();
  if (kind != PatchKind::cut) return;
  values.resize(layout.size());
  const double reach = distance_reach * greatest_spacing(solid.box(), location.level);
  const int last = patch_edge + rim;
  const bool is_3d = layout.dimension == 3;
  each_index({-rim, -rim, is_3d ? -rim : 0}, {last, last, is_3d ? last : 0},
             [&](const Index& cell) { fill_cell(*this, solid, vertices, cell, reach); });
  walls = walls_of(block(), solid, vertices, location.level);
}

}  // namespace squall
