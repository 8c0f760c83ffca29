#include "solvers/projection/projector.hpp"

#include <fmt/format.h>

#include "amr/errors.hpp"
#include "solvers/sides.hpp"

namespace squall {
namespace {

const std::string& key_of_inflow(const Side& side) {
  for (const Boundary& part : side) {
    if (part.type == BoundaryType::inflow) return part.key;
  }
  return side.front().key;
}

}  // namespace

Projector::Projector(const FlowCase& flow, const FluidFrame& frame, FluidModel& model, Grid& grid,
                     Multigrid& multigrid, FluidBodies& bodies)
    : flow_(flow),
      frame_(frame),
      model_(model),
      grid_(grid),
      multigrid_(multigrid),
      bodies_(bodies),
      conditions_(multigrid.add_conditions(model.sides().fixed_pressure())) {
  if (flow.solid) weights_ = multigrid.add_weights([&bodies] { return bodies.follow_mesh().flow; });
}

bool Projector::balance(double time, double speed) {
  bodies_.follow_mesh();
  if (balanced_edition_ == grid_.edition() && !model_.sides().vary_in_time()) return is_crossed_;
  balanced_edition_ = grid_.edition();
  model_.set_imbalance(0);
  model_.kernels().formulas.side_sums(
      {model_.side_job(grid_.view(Pool::current, time)), 0, {}, tally_.start(SideSumJob::entries)},
      grid_.patch_count());
  const std::vector<Tally::Result> sums = tally_.finish(grid_.communicator());
  double leaving = 0;
  double passing = 0;
  int busiest = 0;
  for (int side = 0; side < 2 * flow_.box.dimension; ++side) {
    if (!std::isfinite(sums[SideSumJob::passing + side].sum)) {
      throw SettingError(
          flow_.sides[side].front().key,
          fmt::format("a value on {} is not a finite number at t = {:g}; make it finite everywhere",
                      side_names[side], time));
    }
    leaving += sums[side].sum;
    passing += sums[SideSumJob::passing + side].sum;
    if (std::abs(sums[side].sum) > std::abs(sums[busiest].sum)) busiest = side;
  }
  // A formula that is meant to vanish on a side may leave round-off there.
  is_crossed_ = passing > 1e-7 * std::fmax(speed, sums[0].maximum);
  if (passing == 0 || sums[SideSumJob::open_area].sum > 0) return is_crossed_;
  if (is_crossed_ && std::abs(leaving) > sums[SideSumJob::uncertainty].sum + 1e-6 * passing) {
    const double area = flow_.box.cell_volume(0) / frame_.length();
    throw SettingError(
        key_of_inflow(flow_.sides[busiest]),
        fmt::format(
            "at t = {:g} a volume of {:.4g} enters in unit time and {:.4g} leaves, but the fluid "
            "is incompressible and has no "
            R"(way {}; make a side, or a part of one at least a cell wide, an outlet, as in x_upper = "pressure")",
            time, 0.5 * area * (passing - leaving), 0.5 * area * (passing + leaving),
            leaving < 0 ? "out" : "in"));
  }
  model_.set_imbalance(leaving / passing);
  return is_crossed_;
}

void Projector::give_up(double time, const std::string& reason) const {
  if (!flow_.solid || !is_crossed_) throw RunError(fmt::format("at t = {:g} {}", time, reason));
  throw SettingError(
      "body", fmt::format("at t = {:g} the inflow finds no way out past the bodies; open a way at "
                          "least a cell wide, or give each closed part an outlet ({})",
                          time, reason.substr(0, reason.find(';'))));
}

void Projector::join_levels(const FluidJob& job, Ghosts ghosts, int count, double lag) const {
  if (grid_.finest_level() == 0) return;
  SeamJob seams{};
  static_cast<FluidJob&>(seams) = job;
  seams.ghosts = ghosts;
  seams.lag = lag;
  model_.kernels().momentum.seams(seams, count);
}

void Projector::solve(Pool pool, double time, const Projection& projection, double tolerance) {
  const CellField right = multigrid_.right_side();
  const auto work = [&](const FluidJob& job, int count) {
    join_levels(job, Ghosts::divergence, count);
    model_.kernels().pressure.divergence({job, right}, count);
    bodies_.mend(&WallKernels::divergence, DivergenceJob{job, right}, count);
  };
  model_.run(grid_, {.from = pool,
                     .to = pool,
                     .time = time,
                     .work = work,
                     .ghosts = Ghosts::divergence,
                     .projection = projection});
  try {
    cycles_ += multigrid_
                   .solve({.name = "the pressure",
                           .unknown = algebra_.field_in(pool, frame_.variables().potential()),
                           .conditions = conditions_,
                           .tolerance = tolerance,
                           .time = time,
                           .length = frame_.length(),
                           .weights = weights_})
                   .cycles;
  } catch (const RunError& error) {
    give_up(time, error.what());
  }
}

Projector::Sight Projector::correct(double time, CorrectionJob job) {
  job.base = grid_.pool(Pool::current);
  job.tally = tally_.start(static_cast<int>(Seen::entries));
  const auto work = [&](const FluidJob& patches, int count) {
    join_levels(patches, Ghosts::projected, count, job.projection.lag);
    static_cast<FluidJob&>(job) = patches;
    model_.kernels().pressure.correction(job, count);
    bodies_.mend(&WallKernels::correction, job, count);
  };
  model_.run(grid_, {.from = Pool::spare,
                     .to = Pool::trial,
                     .time = time,
                     .work = work,
                     .ghosts = Ghosts::projected,
                     .projection = job.projection,
                     .speed_unit = job.speed_unit,
                     .tally = job.tally});
  if (frame_.variables().has_eddies) find_eddies(time, job.tally);

  const PhaseScope phase(grid_.device(), Phase::reductions);
  const std::vector<Tally::Result> found = tally_.finish(grid_.communicator());
  const auto seen = [&](Seen entry) { return found[static_cast<int>(entry)]; };
  const Index& cells = flow_.box.cells;
  return {
      seen(Seen::signal).maximum, job.speed_unit * std::sqrt(seen(Seen::squared_speed).maximum),
      seen(Seen::divergence).maximum,
      job.speed_unit * std::sqrt(seen(Seen::velocity_change).sum / cells[0] / cells[1] / cells[2]),
      frame_.variables().has_eddies ? seen(Seen::eddy_diffusion).maximum : 0};
}

void Projector::find_eddies(double time, const TallyView& tally) {
  const double width =
      std::pow(flow_.box.cell_volume(0), 1.0 / flow_.box.dimension) / frame_.length();
  const auto work = [&](const FluidJob& job, int count) {
    model_.kernels().carried.eddies({job, flow_.fluid.smagorinsky * width, tally}, count);
  };
  model_.run(grid_, {.from = Pool::trial, .to = Pool::trial, .time = time, .work = work});
}

void Projector::find_face_velocities(Pool pool, double time, const FaceVelocities& faces) {
  const auto work = [&](const FluidJob& job, int count) {
    join_levels(job, Ghosts::projected, count);
    model_.kernels().pressure.face_velocities({job, faces}, count);
  };
  model_.run(grid_,
             {.from = pool, .to = pool, .time = time, .work = work, .ghosts = Ghosts::projected});
}

}  // namespace squall
