#include "src/forces/body_loads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "amr/bodies/cut_mesh.hpp"
#include "amr/bodies/points.hpp"
#include "amr/exec/gather.hpp"
#include "amr/probe/exact_sums.hpp"
#include "io/problem/wording.hpp"
#include "src/forces/stream.hpp"

namespace squall {
namespace {

enum Part : std::uint8_t { pressure_force, viscous_force, moment, part_count };

int entry_of(int body, int part, int axis) { return (body * part_count + part) * 3 + axis; }

std::vector<WallLoad> loads_of(Solver& solver, std::size_t walls) {
  std::vector<WallLoad> loads = solver.wall_loads();
  if (loads.size() != walls) throw std::logic_error("the solver's loads do not match its walls");
  return loads;
}

}  // namespace

BodyLoads::BodyLoads(const Problem& problem, Solver& solver)
    : problem_(problem),
      solver_(solver),
      cut_mesh_(*solver.solution().cut_mesh()),
      pressure_(reference_stream(problem, 0).pressure) {
  find_extents();
}

void BodyLoads::find_extents() {
  extents_.resize(problem_.bodies.size());
  for (const WallCell& wall : cut_mesh_.wall_cells().host)
    extents_[wall.body].include(wall.centroid);
  const Communicator& communicator = cut_mesh_.grid().communicator();
  for (std::size_t number = 0; number < extents_.size(); ++number) {
    Bounds& extent = extents_[number];
    communicator.reduce(std::span<double>(extent.lower), MPI_MIN);
    communicator.reduce(std::span<double>(extent.upper), MPI_MAX);
    const BodySettings& body = problem_.bodies[number];
    if (extent.is_empty()) {
      throw InputError(locate(
          problem_, {fmt::format("body[{}]", number),
                     in_quotes(body.name) +
                         " has no wall in the fluid: it lies within another body or outside the "
                         "domain, or is thinner than its finest cells; move it, or add levels"}));
    }
    const Bounds own = body.form == BodySettings::Form::box
                           ? body.corners
                           : cut_mesh_.solid().bodies()[number].shape->bounds();
    for (int axis = 0; axis < problem_.flow.box.dimension; ++axis) {
      if (std::isinf(own.width(axis))) continue;
      extent.lower[axis] = own.lower[axis];
      extent.upper[axis] = own.upper[axis];
    }
  }
}

Point BodyLoads::center(std::size_t body) const {
  return problem_.reference.center.value_or(extents_[body].center());
}

// The part of a body that has wrapped around a periodic side counts where it was given.
Point BodyLoads::arm_to(const Point& point, std::size_t body) const {
  const Box& box = problem_.flow.box;
  const Point from_middle = point - extents_[body].center();
  Point arm = point - center(body);
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double period = box.upper[axis] - box.lower[axis];
    if (box.periodic[axis]) arm[axis] -= period * std::nearbyint(from_middle[axis] / period);
  }
  return arm;
}

NamedValues BodyLoads::measure() {
  const std::span<const WallCell> walls = cut_mesh_.wall_cells().host;
  const std::vector<WallLoad> loads = loads_of(solver_, walls.size());
  // Within a patch the order is fixed, so only the patches' sums need be added exactly.
  std::vector<SumTerm> terms;
  for (std::size_t n = 0; n < walls.size(); ++n) {
    const WallCell& wall = walls[n];
    if (n == 0 || wall.patch != walls[n - 1].patch || wall.body != walls[n - 1].body) {
      for (int i = 0; i < 3 * part_count; ++i) terms.push_back({entry_of(wall.body, 0, i), 0});
    }
    const Point push = (pressure_ - loads[n].pressure) * wall.area * wall.normal;
    const Point pull = wall.area * loads[n].shear;
    auto term = terms.end() - std::ptrdiff_t{3} * part_count;
    for (const Point& part : {push, pull, cross(arm_to(wall.centroid, wall.body), push + pull)}) {
      for (const double value : part) (term++)->value += value;
    }
  }
  const auto bodies = static_cast<int>(problem_.bodies.size());
  const std::vector<double> sums =
      exact_sums(terms, entry_of(bodies, 0, 0), cut_mesh_.grid().communicator());

  const int dimension = problem_.flow.box.dimension;
  NamedValues values;
  for (int body = 0; body < bodies; ++body) {
    const Names columns = force_columns(problem_.bodies[body].name, dimension);
    auto column = columns.begin();
    const auto add = [&](double value) { values.emplace_back(*column++, value); };
    const auto sum = [&](Part part, int axis) { return sums[entry_of(body, part, axis)]; };
    for (int axis = 0; axis < dimension; ++axis)
      add(sum(pressure_force, axis) + sum(viscous_force, axis));
    for (const Part part : {pressure_force, viscous_force}) {
      for (int axis = 0; axis < dimension; ++axis) add(sum(part, axis));
    }
    for (int axis = dimension == 3 ? 0 : 2; axis < 3; ++axis) add(sum(moment, axis));
  }
  return values;
}

std::vector<std::vector<SurfacePiece>> BodyLoads::surfaces() {
  struct Owned {
    int body;
    SurfacePiece piece;
  };
  const Grid& grid = cut_mesh_.grid();
  const Box& box = grid.box();
  const std::span<const WallCell> walls = cut_mesh_.wall_cells().host;
  const std::vector<WallLoad> loads = loads_of(solver_, walls.size());
  std::vector<Owned> mine;
  for (std::size_t n = 0; n < walls.size(); ++n) {
    const auto& [patch, cell, body, centroid, normal, area] = walls[n];
    const Location& location = grid.layout().patches[patch].location;
    const Point middle = box.center(location, cell);
    const int level = location.level;
    const Point half =
        Point{box.spacing(0, level), box.spacing(1, level), box.spacing(2, level)} / 2;
    mine.push_back({body,
                    {{middle - half, middle + half},
                     centroid,
                     normal,
                     area,
                     loads[n].pressure,
                     loads[n].shear}});
  }
  std::vector<std::vector<SurfacePiece>> surfaces(problem_.bodies.size());
  for (const auto& [body, piece] : gather_on_root(mine, grid.communicator()))
    surfaces[body].push_back(piece);
  for (std::size_t body = 0; body < surfaces.size(); ++body) {
    std::ranges::sort(surfaces[body], {}, [&](const SurfacePiece& piece) {
      const Point arm = piece.centroid - extents_[body].center();
      return std::pair(box.dimension == 2 ? std::atan2(arm[1], arm[0]) : 0, piece.cell.lower);
    });
  }
  return surfaces;
}

}  // namespace squall
