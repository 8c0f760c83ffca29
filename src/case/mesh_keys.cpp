#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/case/keys.hpp"
#include "src/case/tiles.hpp"

namespace squall {
namespace {

/// Far beyond any machine, and small enough for counts of cells and bytes to fit in 64 bits.
constexpr double most_cells = 1e15;

int read_cell_count(const Setting& setting, Scope& scope) {
  const auto count =
      static_cast<int>(read_integer(setting, scope, {.above = 0, .at_most = most_cells_per_axis}));
  if (count % patch_edge == 0) return count;
  const int below = count / patch_edge * patch_edge;
  setting.refuse(fmt::format("{} is not a multiple of {}; use {}{}", count, patch_edge,
                             below > 0 ? fmt::format("{} or ", below) : "", below + patch_edge));
}

void check_total(const Setting& setting, const Box& box) {
  const double total = 1.0 * box.cells[0] * box.cells[1] * box.cells[2];
  if (total > most_cells) {
    setting.refuse(fmt::format("{:.3g} cells fit in no machine's memory; use fewer", total));
  }
}

void read_cells(const Setting& setting, Scope& scope, Box& box) {
  if (!setting.is<Setting::List>() || setting.children.empty() || setting.children.size() > 3) {
    setting.refuse_type("a list of 1, 2 or 3 counts, such as [64] or [64, 32]");
  }
  box.dimension = static_cast<int>(setting.children.size());
  for (int axis = 0; axis < box.dimension; ++axis) {
    box.cells[axis] = read_cell_count(setting.children[axis], scope);
  }
  check_total(setting, box);
}

void check_dimension(const Setting& cells, const Draft& draft) {
  if (draft.dimension() > 1 || !draft.is_incompressible()) return;
  cells.refuse(fmt::format(
      "{} needs a 2D or 3D mesh, since an incompressible flow in 1D is uniform; add an axis",
      draft.method().name));
}

void check_extent(const Setting& upper, const Box& box) {
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (box.upper[axis] > box.lower[axis]) continue;
    upper.refuse(fmt::format("along {} the box runs from {} to {}; make upper greater than lower",
                             "xyz"[axis], box.lower[axis], box.upper[axis]));
  }
  if (!std::isnormal(box.cell_volume(0))) {
    upper.refuse("the volume of a cell is beyond double precision; use other units of length");
  }
  check_resolution(upper, box, 0);
}

void read_tiles(const Setting& setting, Draft& draft) {
  int axis = 0;
  for (const Setting& entry : draft.one_per_axis(setting)) {
    draft.problem.tiles[axis++] = static_cast<int>(
        read_integer(entry, draft.scope, {.at_least = 1, .at_most = most_cells_per_axis}));
  }
  tile_box(setting, draft);
  check_total(setting, draft.problem.flow.box);
  check_extent(setting, draft.problem.flow.box);
}

}  // namespace

void check_resolution(const Setting& setting, const Box& box, int level) {
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double farthest = std::max(std::abs(box.lower[axis]), std::abs(box.upper[axis]));
    const double spacing = box.spacing(axis, level);
    if (farthest + spacing / 16 > farthest) continue;
    setting.refuse(fmt::format(
        "cells {:.3g} wide at {} = {:.3g} are lost in round-off; move the box towards the origin",
        spacing, "xyz"[axis], farthest));
  }
}

Key mesh_table(Draft& draft) {
  Box& box = draft.problem.flow.box;
  const Kind counts{fmt::format("list of 1 to 3 multiples of {}", patch_edge),
                    [&](const Setting& setting) { read_cells(setting, draft.scope, box); }};
  const Kind tiles{"list of whole numbers, one per axis",
                   [&](const Setting& setting) { read_tiles(setting, draft); }};
  return {"mesh",
          table_of({
              {"cells", counts, required(),
               "Cells along each axis, on the coarsest level. Its length sets the dimension.",
               [&](const Setting& cells) { check_dimension(cells, draft); }},
              {"lower", draft.point(box.lower), required(), "The box's lower corner."},
              {"upper", draft.point(box.upper), required(), "The box's upper corner.",
               [&](const Setting& upper) { check_extent(upper, box); }},
              {"tiles", tiles, absent("1 along each axis"),
               "Repeats the box past its upper sides, at the same spacing, as weak scaling does. "
               "Formulas and deposits repeat in each tile, but `noise` does not. Boundaries apply "
               "to the whole."},
          }),
          all_defaults(), "The box and its coarsest cells."};
}

}  // namespace squall
