#include "solvers/godunov/walls/selection.hpp"

#include <algorithm>

namespace squall {
namespace {

bool is_own(const Index& cell) {
  return std::ranges::all_of(cell, [](int at) { return at >= 0 && at < patch_edge; });
}

bool is_regular(const WallGeometry& geometry, const Index& cell) {
  for (int side = 0; side < geometry.sides(); ++side) {
    if (geometry.volume(beside(cell, side)) < 1) return false;
  }
  return geometry.is_whole(cell);
}

}  // namespace

void CellList::add(const Index& cell) {
  if (has(cell)) return;
  numbers_[cell] = size();
  cells_.push_back(cell);
}

void CellList::pad() {
  while (size() % list_run != 0) cells_.push_back(cells_.back());
}

Selection::Selection(const WallGeometry& geometry, const Merging& merging, FluxReach reach)
    : results(geometry.dimension()),
      groups(results),
      sums(results),
      walls(results),
      faces(geometry.dimension(), results),
      rim_faces(faces),
      cells(results) {
  const Band band(geometry, reach);
  CellList with_slopes(geometry.dimension());
  find_sums(geometry, merging, band);
  find_faces(geometry, band, with_slopes);
  find_cells(geometry, with_slopes);
  for (CellList* list : {&results, &groups, &sums, &walls, &cells}) list->pad();
  for (CellList& list : faces) list.pad();
}

void Selection::find_sums(const WallGeometry& geometry, const Merging& merging, const Band& band) {
  geometry.each_cell(0, [&](const Index& cell) {
    for (int side = 0; side < geometry.sides() && geometry.volume(cell) > 0; ++side) {
      if (!band.holds(cell, side)) continue;
      results.add(cell);
      return sums.add(cell);
    }
  });
  for (const auto& [cell, members] : merging.groups()) {
    const auto counts = [](const Weighted& member) {
      return is_own(member.cell) && member.weight > 0;
    };
    if (std::ranges::none_of(members, counts)) continue;
    groups.add(cell);
    for (const Weighted& member : members) sums.add(member.cell);
  }
}

// A member of a neighbourhood touches a cut cell, so all its faces lie in its own patch's band.
void Selection::find_faces(const WallGeometry& geometry, const Band& band, CellList& with_slopes) {
  for (const Index& cell : sums.cells()) {
    with_slopes.add(cell);
    for (int side = 0; side < geometry.sides(); ++side) {
      if (geometry.open(cell, side) == 0) continue;
      const bool is_solved = !is_own(cell) || band.holds(cell, side);
      (is_solved ? faces : rim_faces)[side / 2].add(above_face(cell, side));
      if (is_solved) with_slopes.add(beside(cell, side));
    }
    if (geometry.wall_normal(cell) == Point{}) continue;
    walls.add(cell);
    for (const Weighted& probe : geometry.ahead(cell)) with_slopes.add(probe.cell);
  }
}

void Selection::find_cells(const WallGeometry& geometry, const CellList& with_slopes) {
  for (const Index& cell : with_slopes.cells()) {
    if (!is_regular(geometry, cell)) cells.add(cell);
  }
  cells.pad();
  shaped = cells.size();
  for (const Index& cell : with_slopes.cells()) cells.add(cell);
  cells.pad();
  sloped = cells.size();
  for (const Index& cell : with_slopes.cells()) {
    for (int side = 0; side < geometry.sides(); ++side) {
      if (geometry.open(cell, side) > 0) cells.add(beside(cell, side));
    }
  }
}

}  // namespace squall
