#include "solvers/projection/fractional_step.hpp"

#include <algorithm>

namespace squall {
namespace {

/// Each stage goes from the start of the step to this part of it, at the rate of the stage before.
/// The last two make the step of second order. The others were fitted, in a von Neumann analysis of
/// the whole step, to bear the most `diffusion` (dt times the largest viscous eigenvalue).
struct ExplicitScheme {
  double diffusion;
  std::vector<double> lengths;
};
const std::array explicit_schemes{
    ExplicitScheme{1.05, {0.24, 0.5, 1}},
    ExplicitScheme{3.3, {0.1242, 0.2368, 0.5, 1}},
    ExplicitScheme{8.2, {0.0464, 0.1199, 0.2474, 0.5, 1}},
    ExplicitScheme{11.2, {0.0304, 0.0772, 0.1496, 0.2654, 0.5, 1}},
};

/// Scalars take this many steps of Euler's method, each of which keeps them within their bounds.
constexpr int scalar_stages = 4;

}  // namespace

FractionalStep::FractionalStep(const FlowCase& flow, const FluidFrame& frame, FluidModel& model,
                               Grid& grid, FluidBodies& bodies)
    : flow_(flow), frame_(frame), model_(model), grid_(grid), bodies_(bodies) {
  if (flow.solid)
    friction_weights_ = multigrid_.add_weights([&bodies] { return bodies.follow_mesh().friction; });
  for (int axis = 0; axis < flow.box.dimension; ++axis) {
    velocity_conditions_[axis] = multigrid_.add_conditions(model.sides().fixed_velocity(axis));
    friction_buffers_.emplace_back(grid.device());
  }
}

double FractionalStep::bytes_per_cell(const FlowCase& flow, const FluidFrame& frame) {
  const int dimension = flow.box.dimension;
  const double faces =
      flow.scalar_names.empty()
          ? 0
          : 1.0 * dimension * FaceVelocities::stride(dimension) / flow.box.patch_cells();
  const int friction = flow.fluid.viscosity > 0 ? dimension : 0;
  const bool has_mixed_side =
      std::ranges::any_of(flow.sides, [](const Side& side) { return side.size() > 1; });
  return Multigrid::bytes_per_cell(flow.scheme.precision, has_mixed_side || flow.solid) +
         bytes_of(flow.scheme.precision) * (faces + friction + Forces::fields_needed(frame));
}

double FractionalStep::viscous_rate() const {
  double sum = 0;
  for (const double aspect : frame_.aspect()) sum += aspect * aspect;
  return std::ldexp(4 * frame_.viscosity() * sum, 2 * grid_.finest_level());
}

// With this much, the two terms of the pressure's update together just remove a checkerboard.
double FractionalStep::lag_for(double dt) const {
  const double step = dt / frame_.length();
  return step / (1 + step * viscous_rate());
}

void FractionalStep::run(const Plan& plan, const Stage& stage) {
  StageJob job{};
  job.base = grid_.pool(stage.base);
  job.dt = stage.length * plan.dt / frame_.length();
  job.viscosity = stage.is_viscous ? frame_.viscosity() : 0;
  job.molecular_viscosity = frame_.viscosity();
  job.whole_dt = plan.dt / frame_.length();
  job.lag = lag_;
  if (stage.friction_weight != 0) job.friction = friction_;
  job.friction_weight = stage.friction_weight;
  job.is_last = stage.is_last;
  job.guess_weight = guess_weight_;
  const bool is_first = stage.from == Pool::current;
  const bool has_own_forces = stage.base == Pool::current;
  if (has_own_forces) forces_.prepare(plan.time + 0.5 * plan.dt);
  forces_.describe(job);
  const auto work = [&](const FluidJob& patches, int count) {
    static_cast<FluidJob&>(job) = patches;
    if (grid_.finest_level() > 0)
      model_.kernels().momentum.seams({job, Ghosts::state, true}, count);
    if (has_own_forces) forces_.evaluate(patches, count);
    model_.kernels().momentum.stage(job, count);
    if (is_first) bodies_.mend(&WallKernels::shear_fluxes, patches, count);
    bodies_.mend(&WallKernels::stage, job, count);
  };
  model_.run(grid_, {.from = stage.from,
                     .to = stage.to,
                     .time = plan.time + stage.elapsed * plan.dt,
                     .work = work,
                     .ghosts = Ghosts::carried,
                     .reads_corners =
                         frame_.variables().has_eddies || (is_first && bodies_.reach_a_side()),
                     .conserved = flow_.box.dimension,
                     .dt = job.dt});
}

void FractionalStep::blend_scalars(Pool to, Pool first, Pool second) {
  for (int number = 0; number < frame_.variables().scalars; ++number) {
    const auto in = [&](Pool pool) {
      return algebra_.field_in(pool, frame_.variables().scalar(number));
    };
    algebra_.combine(in(to), 0.5, in(first), 0.5, in(second));
  }
}

void FractionalStep::explicit_stages(const Plan& plan, std::span<const double> lengths) {
  Stage stage{Pool::current, Pool::current, 0, 0};
  for (auto left = std::ssize(lengths); const double length : lengths) {
    stage = {stage.to, --left % 2 == 0 ? Pool::spare : Pool::trial, stage.length, length,
             left == 0};
    if (stage.is_last) {
      carry_scalars(plan, Pool::trial, Pool::spare);
    } else if (forces_.read_state()) {
      blend_scalars(stage.to, Pool::current, Pool::current);
    }
    run(plan, stage);
  }
  blend_scalars(Pool::trial, Pool::spare, Pool::spare);
}

// The friction at a quarter of the step and that at its end, weighed 2 to 1, are centred in time.
// Unlike Crank and Nicolson's, this step damps the stiffest modes wholly.
void FractionalStep::implicit_stages(const Plan& plan) {
  const auto stage = [&](Pool from, Pool to, double elapsed, double length,
                         double friction_weight) {
    if (length < 1 && forces_.read_state()) blend_scalars(to, Pool::current, Pool::current);
    run(plan, {from, to, elapsed, length, false, false, friction_weight});
  };
  stage(Pool::current, Pool::trial, 0, 0.25, 0);
  diffuse(plan, Pool::trial, 0.25, 0.25, true);
  stage(Pool::trial, Pool::spare, 0.25, 0.5, 1);
  carry_scalars(plan, Pool::spare, Pool::trial);
  stage(Pool::spare, Pool::trial, 0.5, 1, 2.0 / 3);
  diffuse(plan, Pool::trial, 1.0 / 3, 1, false);
  // The last stage reads the base's latest pressure.
  const int latest = frame_.variables().latest_pressure();
  algebra_.copy(algebra_.field_in(Pool::trial, latest), algebra_.field_in(Pool::current, latest));
  run(plan, {.from = Pool::trial,
             .to = Pool::spare,
             .elapsed = 1,
             .length = 0,
             .is_last = true,
             .base = Pool::trial});
}

void FractionalStep::diffuse(const Plan& plan, Pool pool, double length, double elapsed,
                             bool keeps_friction) {
  const double step = length * plan.dt / frame_.length();
  const double shift = 1 / (step * frame_.viscosity());
  const double time = plan.time + elapsed * plan.dt;
  for (int axis = 0; axis < flow_.box.dimension; ++axis) {
    const CellField velocity = algebra_.field_in(pool, axis);
    const CellField right = multigrid_.right_side();
    if (keeps_friction)
      algebra_.copy(friction_[axis] = algebra_.field_in(friction_buffers_[axis]), velocity);
    algebra_.copy(right, velocity, shift);
    model_.kernels().formulas.side_sums({model_.side_job(grid_.view(pool, time)), axis, right, {}},
                                        grid_.patch_count());
    // From this guess the error is a part of the step's change, and a steady state has none.
    algebra_.copy(velocity, algebra_.field_in(Pool::current, axis));
    multigrid_.solve({.name = "the viscous stress",
                      .unknown = velocity,
                      .conditions = velocity_conditions_[axis],
                      .shift = shift,
                      .gain = 1e-5,
                      .time = time,
                      .length = frame_.length(),
                      .weights = friction_weights_});
    if (keeps_friction)
      algebra_.combine(friction_[axis], 1 / step, velocity, -1 / step, friction_[axis]);
  }
}

// Leaves the new scalars in `other`, and those half way in `midway`, which holds the velocity then.
void FractionalStep::carry_scalars(const Plan& plan, Pool midway, Pool other) {
  const FluidVariables& variables = frame_.variables();
  if (variables.scalars == 0) return;
  const int dimension = flow_.box.dimension;
  const double time = plan.time + 0.5 * plan.dt;
  face_velocities_.reserve(std::size_t{1} * grid_.slot_count() * dimension *
                           FaceVelocities::stride(dimension) * bytes_of(flow_.scheme.precision));
  const FaceVelocities faces{face_velocities_.data()};
  algebra_.copy(algebra_.field_in(midway, variables.potential()),
                algebra_.field_in(Pool::current, 0), 0);
  projector_.balance(time, plan.speed);
  // What divergence is left shifts the scalars' bounds in every step.
  projector_.solve(midway, time, {}, 0.01 * tolerance(plan));
  projector_.find_face_velocities(midway, time, faces);
  projector_.balance(plan.time + plan.dt, plan.speed);

  Pool from = Pool::current;
  for (int stage = 0; stage < scalar_stages; ++stage) {
    const Pool to = stage % 2 == 0 ? midway : other;
    const double base_weight = stage + 1 == scalar_stages ? 1.0 / scalar_stages : 0;
    const double step = plan.dt / frame_.length() / (scalar_stages - 1);
    const auto work = [&](const FluidJob& patches, int count) {
      for (int number = 0; number < variables.scalars; ++number) {
        const ScalarJob job{patches,     faces, variables.scalar(number), grid_.pool(Pool::current),
                            base_weight, step};
        if (grid_.finest_level() > 0) model_.kernels().carried.scalar_seams(job, count);
        model_.kernels().carried.scalar(job, count);
        bodies_.mend(&WallKernels::scalar, job, count);
      }
    };
    model_.run(grid_, {.from = from,
                       .to = to,
                       .time = plan.time + stage * plan.dt / (scalar_stages - 1),
                       .work = work,
                       .first_conserved = variables.scalar(0),
                       .conserved = variables.scalars,
                       .dt = (1 - base_weight) * step});
    from = to;
  }
  if (forces_.read_state()) blend_scalars(midway, Pool::current, other);
}

FractionalStep::Sight FractionalStep::advance(const Plan& plan) {
  const PhaseScope phase(grid_.device(), Phase::kernels);
  const double step = plan.dt / frame_.length();
  const double end = plan.time + plan.dt;
  projector_.balance(end, plan.speed);
  lag_ = lag_for(plan.dt);
  // The eddies' normal stresses diffuse twice as fast as the rest.
  const double diffusion = step * (viscous_rate() + 2 * plan.eddy_diffusion);
  const auto* scheme = std::ranges::find_if(
      explicit_schemes, [&](const ExplicitScheme& one) { return diffusion <= one.diffusion; });
  if (scheme != explicit_schemes.end()) {
    // The pressure goes on changing as it did.
    guess_weight_ = plan.last_dt > 0 ? step * (plan.last_dt + plan.dt) / plan.last_dt : 0;
    explicit_stages(plan, scheme->lengths);
  } else {
    guess_weight_ = 0;
    implicit_stages(plan);
  }

  CorrectionJob job{};
  job.projection = {lag_, step, plan.time - 0.5 * plan.last_dt, plan.time + 0.5 * plan.dt};
  job.rough_force = forces_.rough();
  job.viscosity = frame_.viscosity();
  job.extrapolation = plan.dt / (plan.last_dt + plan.dt);
  job.speed_unit = plan.speed > 0 ? plan.speed : 1;
  projector_.solve(Pool::spare, end, job.projection, tolerance(plan));
  return projector_.correct(end, job);
}

FractionalStep::Sight FractionalStep::project(const Plan& plan) {
  projector_.balance(plan.time, plan.speed);
  lag_ = lag_for(plan.last_dt);
  guess_weight_ = 0;
  run({plan.time, 0, 0, 0, 0}, {Pool::current, Pool::spare, 0, 0, true});
  CorrectionJob job{};
  const double pressure_time = plan.time - 0.5 * plan.last_dt;
  job.projection = {lag_, 0, pressure_time, pressure_time};
  job.rough_force = forces_.rough();
  job.speed_unit = plan.speed > 0 ? plan.speed : 1;
  projector_.solve(Pool::spare, plan.time, job.projection, tolerance(plan));
  blend_scalars(Pool::trial, Pool::current, Pool::current);
  return projector_.correct(plan.time, job);
}

// The difference between the potentials after one step of Euler's method and after none.
void FractionalStep::find_pressure(const Plan& plan) {
  const FluidVariables& variables = frame_.variables();
  const CellField potential = algebra_.field_in(Pool::spare, variables.potential());
  const CellField latest = algebra_.field_in(Pool::current, variables.latest_pressure());
  const double step = plan.dt / frame_.length();
  guess_weight_ = 0;
  const auto solve_after = [&](double length) {
    lag_ = length * step;
    const double time = plan.time + length * plan.dt;
    projector_.balance(plan.time, plan.speed);
    run(plan, {Pool::current, Pool::spare, 0, length, true});
    projector_.balance(time, plan.speed);
    projector_.solve(Pool::spare, time, {0, length * step, plan.time, plan.time, false},
                     0.01 * tolerance(plan));
  };
  solve_after(0);
  algebra_.copy(latest, potential);
  solve_after(1);
  algebra_.combine(latest, 1 / step, potential, -1 / step, latest);
  algebra_.copy(algebra_.field_in(Pool::current, variables.pressure()), latest);
}

// After an abrupt start the pressure of the first instant is far above that of the first step.
void FractionalStep::fit_pressure(const Plan& plan, double signal_limit) {
  constexpr int most_trials = 12;
  constexpr double close_enough = 0.01;
  if (plan.dt / frame_.length() * viscous_rate() <= explicit_schemes.back().diffusion) return;
  const auto in = [&](Pool pool) { return algebra_.field_in(pool, frame_.variables().pressure()); };
  for (int trial = 0; trial < most_trials; ++trial) {
    if (advance(plan).signal > signal_limit) {
      algebra_.copy(in(Pool::current), in(Pool::current), 0);
      if (trial > 0) return;
      continue;
    }
    algebra_.combine(in(Pool::spare), 1, in(Pool::trial), -1, in(Pool::current));
    const double change = algebra_.dot(in(Pool::spare), in(Pool::spare));
    if (change <= close_enough * close_enough * algebra_.dot(in(Pool::trial), in(Pool::trial)))
      return;
    algebra_.copy(in(Pool::current), in(Pool::trial));
  }
}

std::pair<double, double> FractionalStep::scalar_size_and_change() {
  double size = 0;
  double change = 0;
  for (int number = 0; number < frame_.variables().scalars; ++number) {
    const auto in = [&](Pool pool) {
      return algebra_.field_in(pool, frame_.variables().scalar(number));
    };
    algebra_.combine(in(Pool::spare), 1, in(Pool::trial), -1, in(Pool::current));
    size += algebra_.dot(in(Pool::trial), in(Pool::trial));
    change += algebra_.dot(in(Pool::spare), in(Pool::spare));
  }
  const double cells = 1.0 * flow_.box.cells[0] * flow_.box.cells[1] * flow_.box.cells[2];
  return {std::sqrt(size / cells), std::sqrt(change / cells)};
}

}  // namespace squall
