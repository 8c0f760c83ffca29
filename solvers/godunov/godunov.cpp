#include "solvers/godunov/godunov.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amr/errors.hpp"
#include "amr/regrid/regridder.hpp"
#include "amr/subcycling.hpp"
#include "solvers/godunov/gas_model.hpp"
#include "solvers/godunov/initial_state.hpp"

namespace squall {
namespace {

constexpr std::array side_names{"x_lower", "x_upper", "y_lower", "y_upper", "z_lower", "z_upper"};

Storage storage_of(const FlowCase& flow) {
  return {flow.scheme.precision, flow.box.dimension + 2, 2, flow.refine.levels > 0};
}

class GodunovSolver final : public Solver {
 public:
  GodunovSolver(FlowCase flow, Device& device, const Communicator& communicator)
      : flow_(std::move(flow)),
        model_(flow_, device, communicator),
        grid_(device, communicator, flow_.box, storage_of(flow_), model_),
        probe_(grid_),
        regridder_(grid_, flow_.scheme.subcycle),
        level_choice_(flow_.refine) {
    try {
      build_initial_mesh();
    } catch (const OutOfMemory& error) {
      throw SettingError(
          "refine.levels",
          fmt::format("{}; use fewer levels, a higher threshold or more memory", error.what()));
    }
  }

  [[nodiscard]] std::vector<Field> fields() const override {
    const FlowState state = shown_state();
    return {
        {"density", {state.density}},
        {"velocity", {state.velocity.begin(), state.velocity.begin() + flow_.box.dimension}, true},
        {"pressure", {state.pressure}}};
  }

  [[nodiscard]] Symbols symbols() const override {
    const FlowState state = shown_state();
    return {{"density", state.density},        {"velocity_x", state.velocity[0]},
            {"velocity_y", state.velocity[1]}, {"velocity_z", state.velocity[2]},
            {"pressure", state.pressure},      {"temperature", state.pressure / state.density}};
  }

  bool advance(double stop) override {
    show(Pool::current, reached_);
    if (stop <= reached_.time) return true;
    if (grid_.storage().adaptive && ticks_since_regrid_ >= Schedule::longest_step) regrid();

    const double remaining = stop - reached_.time;
    if (step_size() >= remaining && is_sound(attempt(remaining), remaining))
      return show_side_step(stop);
    const auto [dt, sighting] = find_sound_step();
    // The step to `stop` failed its check although this longer one passes, so it was close enough.
    if (dt >= remaining) {
      if (const Sighting side = attempt(remaining); side.failed)
        throw RunError(describe(side, remaining));
      return show_side_step(stop);
    }
    grid_.accept_trial();
    reached_ = after_step(dt);
    signal_speed_ = sighting.signal_speed;
    ticks_since_regrid_ += reached_.substeps;
    show(Pool::current, reached_);
    return false;
  }

  [[nodiscard]] Progress progress() const override {
    Progress progress = shown_;
    progress.cells = grid_.cells();
    progress.counters = {{"redone_steps", redone_steps_}, {"regrids", regrids_}};
    return progress;
  }

  Solution& solution() override { return probe_; }

  NamedValues totals() override {
    const GasTotals totals = model_.totals(probe_.view(), grid_.patch_count());
    NamedValues values{{"mass", totals.conserved.front()}};
    for (int axis = 0; axis < flow_.box.dimension; ++axis) {
      values.emplace_back(fmt::format("momentum_{}", "xyz"[axis]), totals.conserved[1 + axis]);
    }
    values.insert(values.end(), {{"energy", totals.conserved.back()},
                                 {"kinetic_energy", totals.kinetic_energy},
                                 {"min_density", totals.min_density},
                                 {"min_pressure", totals.min_pressure}});
    return values;
  }

 private:
  [[nodiscard]] FlowState shown_state() const {
    return model_.units().from_stored(flow_.box.dimension, flow_.gamma);
  }
  [[nodiscard]] Schedule schedule() const { return {grid_.finest_level(), flow_.scheme.subcycle}; }

  /// The step of the coarsest level that gives the finest one a CFL number of 1 at that speed.
  [[nodiscard]] double crossing_time(double signal_speed) const {
    return schedule().ticks() * flow_.box.spacing(0, grid_.finest_level()) / signal_speed;
  }
  [[nodiscard]] double step_size() const { return flow_.scheme.cfl * crossing_time(signal_speed_); }
  /// The time from one regrid to the next.
  [[nodiscard]] double horizon() const {
    return step_size() / schedule().ticks() * Schedule::longest_step;
  }

  void build_initial_mesh() {
    const LevelChoice choice = initial_level_choice(flow_);
    do {
      model_.set_units(check_initial_state(flow_, probe_));
      probe_.assign(
          model_.units().to_stored(heated_state(flow_, probe_), flow_.box.dimension, flow_.gamma));
      model_.start_watch();
      model_.totals(probe_.view(), grid_.patch_count());
      grid_.fill_halos(probe_.view());
      const Sighting sighting = model_.finish_watch();
      if (sighting.failed) refuse_initial_state(sighting);
      signal_speed_ = sighting.signal_speed;
    } while (grid_.storage().adaptive && regridder_.deepen(choice, horizon()));
    check_deposits(flow_, probe_);
  }

  [[noreturn]] void refuse_initial_state(const Sighting& sighting) const {
    const int side =
        grid_.communicator().min(sighting.failure ? sighting.failure->side : Failure::no_side);
    const std::string place =
        told_by_witness(sighting, [&](const Failure& failure) { return place_of(failure); });
    if (side == Failure::no_side) {
      throw SettingError("initial.pressure",
                         fmt::format("the pressure at {} is lost in round-off; raise it{}", place,
                                     flow_.scheme.precision == Precision::single_precision
                                         ? ", or use double precision"
                                         : ""));
    }
    throw SettingError(
        flow_.boundaries[side].key,
        fmt::format("the inflow on {} is not physical at {}; its density and pressure must be "
                    "positive and its velocity finite",
                    side_names[side], place));
  }

  void regrid() {
    if (regridder_.regrid(level_choice_, reached_.time, horizon())) ++regrids_;
    ticks_since_regrid_ = 0;
  }

  Sighting attempt(double dt) {
    model_.start_watch();
    step_levels(grid_, schedule(), reached_.time, dt);
    return model_.finish_watch();
  }

  /// Speeds may grow within a step, as they do when a jump breaks up, but not past the limit.
  [[nodiscard]] bool is_sound(const Sighting& sighting, double dt) const {
    const double limit = std::max(1.0, 1.05 * flow_.scheme.cfl);
    return !sighting.failed && dt <= limit * crossing_time(sighting.signal_speed);
  }

  /// Shortens the step until it is sound, and leaves its result in the trial state.
  std::pair<double, Sighting> find_sound_step() {
    constexpr int most_attempts = 12;
    double dt = step_size();
    for (int attempts = 1;; ++attempts, ++redone_steps_) {
      if (reached_.time + dt == reached_.time) {
        throw RunError(fmt::format(
            "the time step fell to {:.3g} at t = {:.8g}, too short to advance", dt, reached_.time));
      }
      const Sighting sighting = attempt(dt);
      if (is_sound(sighting, dt)) return {dt, sighting};
      if (attempts == most_attempts) throw RunError(describe(sighting, dt));
      // After an instability the speed seen may be far above any real one.
      dt = std::clamp(flow_.scheme.cfl * crossing_time(sighting.signal_speed), dt / 8,
                      sighting.failed ? dt / 2 : dt);
    }
  }

  [[nodiscard]] Progress after_step(double dt) const {
    Progress next{reached_.steps + 1,   reached_.time + dt, dt, schedule().ticks(), 0,
                  reached_.cell_updates};
    const std::vector<int> steps = schedule().steps();
    for (int level = 0; level <= grid_.finest_level(); ++level) {
      next.cell_updates += grid_.leaves_per_level()[level] * flow_.box.patch_cells() * steps[level];
    }
    return next;
  }

  void show(Pool pool, const Progress& progress) {
    shown_ = progress;
    probe_.show(pool, progress.time);
  }

  bool show_side_step(double stop) {
    Progress side = after_step(stop - reached_.time);
    side.time = stop;
    show(Pool::trial, side);
    return true;
  }

  [[nodiscard]] std::string place_of(const Failure& failure) const {
    const Box& box = flow_.box;
    Point point =
        box.center(grid_.layout().patches.items[failure.patch].location, cell_of(failure.cell));
    if (failure.side != Failure::no_side) {
      point[failure.side / 2] = (failure.side % 2 == 0 ? box.lower : box.upper)[failure.side / 2];
    }
    return box.describe(point);
  }

  /// What `tell` makes of the failure on a rank that saw it. Collective.
  template <class Tell>
  [[nodiscard]] std::string told_by_witness(const Sighting& sighting, Tell tell) const {
    std::optional<std::string> mine;
    if (sighting.failure) mine = tell(*sighting.failure);
    return grid_.communicator().first_message(mine).value_or("");
  }

  [[nodiscard]] std::string describe(const Sighting& sighting, double dt) const {
    if (!sighting.failed) {
      return fmt::format("wave speeds grow without bound at t = {:.8g}, however short the step",
                         reached_.time);
    }
    return told_by_witness(sighting, [&](const Failure& failure) {
      const std::string what = failure.side == Failure::no_side
                                   ? "the state"
                                   : fmt::format("the inflow on {}", side_names[failure.side]);
      return fmt::format("{} turned negative or NaN at {}, t = {:.8g} (step {})", what,
                         place_of(failure), reached_.time + dt * failure.tick / schedule().ticks(),
                         reached_.steps + 1);
    });
  }

  FlowCase flow_;
  GasModel model_;
  Grid grid_;
  Probe probe_;
  Regridder regridder_;
  LevelChoice level_choice_;

  Progress reached_;
  Progress shown_;
  double signal_speed_ = 0;
  int ticks_since_regrid_ = 0;
  std::int64_t redone_steps_ = 0;
  std::int64_t regrids_ = 0;
};

}  // namespace

double godunov_bytes(const FlowCase& flow, double cells) {
  return storage_of(flow).estimated_bytes(flow.box, cells);
}

std::unique_ptr<Solver> create_godunov(const FlowCase& flow, Device& device,
                                       const Communicator& communicator) {
  try {
    return std::make_unique<GodunovSolver>(flow, device, communicator);
  } catch (const OutOfMemory& error) {
    throw SettingError(
        "mesh.cells",
        fmt::format("{}; use fewer cells, single precision or more memory", error.what()));
  }
}

}  // namespace squall
