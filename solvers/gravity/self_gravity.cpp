#include "solvers/gravity/self_gravity.hpp"
#include "amr/exec/epsilon.hpp"

#include <algorithm>
#include <numbers>

namespace squall {
namespace {

/// A solve ends with a residual this far below what the step has changed in the density. So the
/// slightest wave on a heavy body is resolved, and errors do not add up over the steps.
constexpr double residual_of_change = 1e-5;
/// On a new mesh, this far below the density itself.
constexpr double residual_of_density = 1e-9;

Multigrid::Fixed fixed_sides(const Surroundings& beyond) {
  Multigrid::Fixed fixed;
  for (int side = 0; side < std::ssize(fixed); ++side) fixed[side] = beyond.is_open(side) ? 1 : 0;
  return fixed;
}

double volume_of(const Box& box) {
  return box.cell_volume(0) * box.cells[0] * box.cells[1] * box.cells[2];
}

}  // namespace

SelfGravity::SelfGravity(const FlowCase& flow, Grid& grid)
    : grid_(grid),
      constant_(flow.fluid.self_gravity),
      length_unit_(std::ldexp(1.0, std::ilogb(flow.box.upper[0] - flow.box.lower[0]))),
      beyond_(Surroundings::of(flow)),
      multigrid_(grid),
      conditions_(multigrid_.add_conditions(fixed_sides(beyond_))),
      tally_(grid.device()),
      kicks_(grid.device()) {
  for_target(grid.device().is_gpu(), [&](auto target) {
    pull_ = pull_kernels<target>(flow.box.dimension, flow.scheme.precision);
    potential_ = potential_kernels<target>(flow.box.dimension, flow.scheme.precision);
  });
  if (beyond_.is_isolated()) open_sides_.emplace(grid, beyond_);
}

void SelfGravity::set_units(double density, double speed) {
  coupling_ = 4 * std::numbers::pi * constant_ * density * std::pow(length_unit_ / speed, 2);
  speed_unit_ = speed;
}

int SelfGravity::items(int patches) const {
  return patches * GravityJob::items_per_patch(grid_.box().dimension);
}

PullJob SelfGravity::pull_job(const MeshView& mesh, int first) const {
  return {job(mesh), first, mesh.tick * mesh.levels[grid_.finest_level()].dt};
}

GravityJob SelfGravity::step_job(Pool pool) const {
  MeshView mesh = grid_.view(Pool::current, 0);
  for (LevelView& level : mesh.levels) level.next = grid_.pool(pool);
  return job(mesh);
}

void SelfGravity::fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) const {
  potential_.fill_outer({job(mesh), regions}, count);
}

void SelfGravity::forecast(const MeshView& mesh, int first, int count, const WorkBlocks& changes,
                           bool adds) const {
  pull_.forecast({pull_job(mesh, first), changes, adds},
                 count * (grid_.box().dimension == 3 ? patch_edge + 2 : 1));
}

void SelfGravity::kick(const MeshView& mesh, int first, int count,
                       const WorkBlocks& mass_fluxes) const {
  pull_.kick({pull_job(mesh, first), kicks_view_, mass_fluxes}, items(count));
}

double SelfGravity::solve(Pool pool, double dt) {
  const PhaseScope phase(grid_.device(), Phase::kernels);
  const Box& box = grid_.box();
  const GravityJob step = step_job(pool);
  potential_.survey({step, dt, tally_.start(1)}, items(grid_.patch_count()));
  const double mass = tally_.finish(grid_.communicator())[0].sum;

  const CellField right_side = multigrid_.right_side();
  const double background = beyond_.is_isolated() ? 0 : mass / volume_of(box);
  potential_.right_side(
      {step, coupling_, background, right_side.first, right_side.slot_stride, tally_.start(2)},
      items(grid_.patch_count()));
  const std::vector<Tally::Result> sizes = tally_.finish(grid_.communicator());
  if (open_sides_) open_sides_->impose(job(grid_.view(pool, 0)), coupling_, mass, right_side);

  const std::ptrdiff_t variable_bytes = box.patch_cells() * bytes_of(grid_.storage().precision);
  // A uniform gas has a potential of 0, which no solve would ever reach.
  const double round_off =
      0.01 * epsilon_of(grid_.storage().precision) * background * box.spacing(0, 0);
  const double residual =
      dt > 0 ? residual_of_change * sizes[1].maximum : residual_of_density * sizes[0].maximum;
  multigrid_.solve({.name = "the gravitational potential",
                    .unknown = {grid_.pool(pool) + step.potential() * variable_bytes,
                                box.patch_cells() * grid_.storage().variables},
                    .conditions = conditions_,
                    .tolerance = coupling_ * std::max(residual, round_off) / length_unit_,
                    .length = length_unit_});
  return mass;
}

std::vector<Tally::Result> SelfGravity::correct(Pool pool, double time, double dt) {
  const PhaseScope phase(grid_.device(), Phase::kernels);
  const MeshView mesh = grid_.view(pool, time);
  grid_.fill_halos(mesh);
  pull_.correct({{job(mesh), 0, dt}, kicks_view_, {}}, items(grid_.patch_count()));
  return kicks_.finish(grid_.communicator());
}

double SelfGravity::acceleration_in(const std::vector<Tally::Result>& kicks) const {
  return kicks[0].maximum * speed_unit_ * speed_unit_;
}

void SelfGravity::settle() { solve(Pool::current, 0); }

double SelfGravity::acceleration(double time) {
  start_step();
  return acceleration_in(correct(Pool::current, time, 0));
}

void SelfGravity::start_step() { kicks_view_ = kicks_.start(grid_.box().dimension); }

double SelfGravity::finish_step(double end_time, double dt) {
  const double mass = solve(Pool::trial, dt);
  const std::vector<Tally::Result> kicks = correct(Pool::trial, end_time, dt);
  // A gas cannot pull itself along; only its mirror images can. What it has gained nonetheless
  // comes from the solver's residual and from truncation at sides and between levels.
  Point recoil{};
  for (int axis = 0; axis < grid_.box().dimension; ++axis) {
    if (!beyond_.has_mirror(axis)) recoil[axis] = -kicks[axis].sum / mass;
  }
  const PhaseScope phase(grid_.device(), Phase::kernels);
  pull_.conclude({step_job(Pool::trial), dt, recoil}, items(grid_.patch_count()));
  return acceleration_in(kicks);
}

}  // namespace squall
