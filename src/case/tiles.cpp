#include "src/case/tiles.hpp"

#include <fmt/format.h>

namespace squall {
namespace {

/// The same place in the first tile. Unlike a remainder, this keeps the box's upper side upper.
Expression folded(int axis, double lower, double width, int tiles) {
  Expression place = Expression::coordinate(axis);
  if (tiles == 1) return place;
  Expression tile = Expression::apply(Operation::floor, {(place - lower) / width});
  tile = Expression::apply(Operation::max, {tile, 0});
  tile = Expression::apply(Operation::min, {tile, tiles - 1.0});
  return place - tile * width;
}

}  // namespace

void tile_box(const Setting& tiles, Draft& draft) {
  Box& box = draft.problem.flow.box;
  Expression squared_radius;
  for (int axis = 0; axis < box.dimension; ++axis) {
    const int count = draft.problem.tiles[axis];
    if (box.cells[axis] > most_cells_per_axis / count) {
      tiles.refuse(fmt::format("this makes over {} cells along {}; use fewer", most_cells_per_axis,
                               "xyz"[axis]));
    }
    const double width = box.upper[axis] - box.lower[axis];
    const Expression place = folded(axis, box.lower[axis], width, count);
    draft.scope.add_variable({"xyz"[axis]}, place);
    squared_radius = squared_radius + place * place;
    box.cells[axis] *= count;
    box.upper[axis] += (count - 1) * width;
  }
  draft.scope.add_variable("r", Expression::apply(Operation::sqrt, {squared_radius}));
}

void add_tiled_deposit(const Setting& table, const Deposit& deposit, Draft& draft) {
  const Index& tiles = draft.problem.tiles;
  FlowCase& flow = draft.problem.flow;
  const double copies = 1.0 * tiles[0] * tiles[1] * tiles[2];
  if (static_cast<double>(flow.deposits.size()) + copies > max_list_entries) {
    table.refuse(
        fmt::format("with mesh.tiles there are over {} deposits; put the heat in initial.pressure",
                    max_list_entries));
  }
  for (int copy = 0; copy < copies; ++copy) {
    Point& center = flow.deposits.emplace_back(deposit).center;
    for (int axis = 0, rest = copy; axis < flow.box.dimension; rest /= tiles[axis++]) {
      const double width = (flow.box.upper[axis] - flow.box.lower[axis]) / tiles[axis];
      center[axis] += rest % tiles[axis] * width;
    }
  }
}

}  // namespace squall
