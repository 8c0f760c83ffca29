#include "src/run/loop.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <sstream>

#include "io/snapshot/reader.hpp"
#include "tests/support/analytic_solution.hpp"
#include "tests/support/scratch_folder.hpp"

namespace squall::test {
namespace {

using Numbers = std::vector<double>;
using Names = std::set<std::string>;

/// Takes steps of 1/8, each of four substeps, with a density of 1 + t on [0, 2]. Each whole step
/// halves the residual.
class ClockworkSolver final : public Solver {
 public:
  /// `before_step` gets the number of the step that is about to be taken.
  explicit ClockworkSolver(std::function<void(std::int64_t)> before_step)
      : before_step_(std::move(before_step)) {}

  [[nodiscard]] std::vector<Field> fields() const override { return {{"density", {density_}}}; }
  [[nodiscard]] Symbols symbols() const override { return {{"density", density_}}; }
  [[nodiscard]] Progress progress() const override { return shown_; }
  Solution& solution() override { return solution_; }
  NamedValues totals() override { return {{"mass", solution_.integrate({density_})[0]}}; }
  SolverState state() override {
    return {solution_, 1, Precision::double_precision, {{{"steps", kept_.steps}}}};
  }

  bool advance(double stop) override {
    show(kept_);
    before_step_(kept_.steps + 1);
    const double time = std::min(kept_.time + 0.125, stop);
    show({.steps = kept_.steps + 1, .time = time, .dt = time - kept_.time, .substeps = 4});
    shown_.residual = time < stop ? kept_.residual.value_or(2) / 2 : kept_.residual;
    if (time < stop) kept_ = shown_;
    return time == stop;
  }

 private:
  void show(const Progress& progress) {
    shown_ = progress;
    solution_.set_time(progress.time);
  }

  std::function<void(std::int64_t)> before_step_;
  Expression density_ = 1 + Expression::time();
  AnalyticSolution solution_{{.dimension = 1, .upper = {2, 0, 0}, .cells = {64, 1, 1}},
                             random_refinement(0, 0),
                             Communicator()};
  Progress kept_;
  Progress shown_;
};

class LoopParallel : public testing::Test {
 protected:
  Outcome run(const std::function<void(std::int64_t)>& before_step = [](std::int64_t) {}) {
    Simulation simulation{Device::open(DeviceChoice::cpu, world),
                          std::make_unique<ClockworkSolver>(before_step)};
    MPI_Barrier(world.handle());  // Other ranks may still be reading the last run's files.
    OutputFolder output(folder.path(), problem, Claim::overwrite, world);
    output.prepare(problem, world);
    Recorder recorder(problem, output, simulation);
    Console console(problem.time, true);
    const StopSignals signals;
    const RunTimer timer(*simulation.device);
    Checkpointer checkpointer(problem, *simulation.solver, recorder, timer, std::nullopt);
    return run_loop(problem, *simulation.solver, recorder, checkpointer, console);
  }

  [[nodiscard]] std::int64_t saved_step() const {
    return Checkpoint(folder / "checkpoint.h5", world).solver_notes().get<std::int64_t>("steps");
  }

  /// The root may not have given up its lock yet.
  [[nodiscard]] Names results() const {
    Names names = folder.names();
    names.erase(".squall.lock");
    return names;
  }

  [[nodiscard]] Numbers history_column(int column) const {
    std::istringstream text(folder.text("history.csv"));
    Numbers values;
    std::string row;
    for (std::getline(text, row); std::getline(text, row);) {
      std::istringstream cells(row);
      std::string cell;
      for (int n = 0; n <= column; ++n) std::getline(cells, cell, ',');
      values.push_back(std::stod(cell));
    }
    return values;
  }

  [[nodiscard]] Numbers snapshot_times() const {
    Numbers times;
    for (const std::string& name : folder.names()) {
      if (name.starts_with("snapshot_")) times.push_back(Snapshot(folder / name).time());
    }
    return times;
  }

 public:
  Communicator world;
  ScratchFolder folder;
  Problem problem;
};

TEST_F(LoopParallel, RecordsTheFirstAndLastStateAndARowForEveryTenSubsteps) {
  problem.time.end = 0.9;
  problem.output.integrals = {{"twice", 2 * Expression::symbol("density")}};
  EXPECT_EQ(run().status, Status::finished);
  EXPECT_TRUE(
      folder.text("history.csv").starts_with("step,time,dt,cells,mass,twice\n0,0,0,0,2,4\n"));
  EXPECT_EQ(history_column(0), (Numbers{0, 3, 6, 8}));
  EXPECT_EQ(history_column(1), (Numbers{0, 0.375, 0.75, 0.9}));
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.9}));
}

TEST_F(LoopParallel, OutputsChangeNeitherTheHistoryNorWhereMaxStepsStops) {
  problem.time.max_steps = 6;
  EXPECT_EQ(run().status, Status::finished);
  EXPECT_EQ(history_column(0), (Numbers{0, 3, 6}));
  const std::string plain = folder.text("history.csv");
  for (const double every : {0.05, 0.125, 0.7, 0.75}) {
    problem.output.every = every;
    EXPECT_EQ(run().status, Status::finished);
    EXPECT_EQ(folder.text("history.csv"), plain) << every;
    const Numbers times = snapshot_times();
    EXPECT_EQ(times.back(), 0.75);
    EXPECT_EQ(std::set(times.begin(), times.end()).size(), times.size()) << every;
  }
}

TEST_F(LoopParallel, AMultipleThatMissesTheEndByRoundOffIsTheEnd) {
  static_assert(3 * 0.3 < 0.9);
  problem.time.end = 0.9;
  problem.output.every = 0.3;
  run();
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.3, 0.6, 0.9}));
}

TEST_F(LoopParallel, MaxStepsStopsARunOnlyIfItComesBeforeTheEnd) {
  problem.time = {.end = 0.45, .max_steps = 4};
  EXPECT_EQ(run().status, Status::finished);
  problem.time.max_steps = 3;
  EXPECT_EQ(run().status, Status::stopped);
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.375}));
  problem.time.max_steps = 0;
  EXPECT_EQ(run().status, Status::stopped);
  EXPECT_EQ(history_column(0), Numbers{0});
  EXPECT_EQ(snapshot_times(), Numbers{0});
}

TEST_F(LoopParallel, TheFirstLimitToBeReachedEndsASteadyRun) {
  problem.time.steady = 0.125;
  problem.output.every = 0.3;
  EXPECT_EQ(run().status, Status::converged);
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.3, 0.5}));
  EXPECT_EQ(saved_step(), 4);
  problem.time.max_steps = 4;
  EXPECT_EQ(run().status, Status::converged);
  problem.time.max_steps = 3;
  EXPECT_EQ(run().reason, "time.max_steps = 3 came before time.steady = 0.125");
  problem.time.end = 0.2;
  EXPECT_EQ(run().status, Status::finished);
}

TEST_F(LoopParallel, ASignalToOneRankStopsThemAll) {
  problem.time.end = 1;
  const Outcome outcome = run([&](std::int64_t step) {
    if (step == 2 && world.rank() == world.size() - 1) std::raise(SIGTERM);
  });
  EXPECT_EQ(outcome.status, Status::stopped);
  EXPECT_EQ(outcome.reason, "received SIGTERM");
  EXPECT_EQ(saved_step(), 2);
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.25}));
}

TEST_F(LoopParallel, RunningOutOfMemoryKeepsTheLastState) {
  problem.time.end = 1;
  const Outcome outcome = run([](std::int64_t step) {
    if (step == 5) throw OutOfMemory("no room");
  });
  EXPECT_EQ(outcome.status, Status::stopped);
  EXPECT_EQ(outcome.reason, "no room");
  EXPECT_EQ(saved_step(), 4);
  EXPECT_EQ(history_column(0), (Numbers{0, 3, 4}));
  EXPECT_EQ(snapshot_times(), (Numbers{0, 0.5}));
}

TEST_F(LoopParallel, AFailureWritesNothingAsAResult) {
  problem.time.end = 1;
  problem.output.lines = {{"axis", {0, 0, 0}, {2, 0, 0}, std::nullopt}};
  const Outcome outcome = run([](std::int64_t step) {
    if (step == 4) throw RunError("negative pressure");
  });
  EXPECT_EQ(outcome.status, Status::failed);
  EXPECT_EQ(outcome.reason, "negative pressure");
  EXPECT_EQ(history_column(0), (Numbers{0, 3}));
  EXPECT_EQ(results(), (Names{"history.csv", "last_good.hdf", "line_axis_00000.csv", "problem.toml",
                              "snapshot.hdf.series", "snapshot_00000.hdf"}));
  EXPECT_EQ(Snapshot(folder / "last_good.hdf").time(), 0.375);
}

TEST_F(LoopParallel, AFileErrorOnTheRootFailsTheRunOnEveryRank) {
  problem.time.end = 1;
  problem.output.lines = {{"axis", {0, 0, 0}, {2, 0, 0}, 5}};
  const Outcome outcome = run([&](std::int64_t step) {
    if (step == 1 && world.is_root()) create_directory(folder / "line_axis.csv");
  });
  EXPECT_EQ(outcome.status, Status::failed);
  EXPECT_NE(outcome.reason.find("line_axis.csv"), std::string::npos) << outcome.reason;
}

TEST_F(LoopParallel, WithoutSnapshotsOnlyAnIntervalNumbersTheLines) {
  problem.time.end = 0.5;
  problem.output.snapshots = false;
  problem.output.lines = {{"a", {0, 0, 0}, {2, 0, 0}, 2}};
  run();
  EXPECT_EQ(results(), (Names{"history.csv", "line_a.csv", "problem.toml"}));
  EXPECT_EQ(folder.text("line_a.csv"), "x,y,z,density\n0,0,0,1.5\n2,0,0,1.5\n");
  problem.output.every = 0.25;
  run();
  EXPECT_EQ(folder.text("line_a_00001.csv"), "x,y,z,density\n0,0,0,1.25\n2,0,0,1.25\n");
  EXPECT_EQ(snapshot_times(), Numbers{});
}

TEST(Console, TheNearerLimitSetsTheFractionDone) {
  const Progress progress{.steps = 10, .time = 1};
  EXPECT_EQ(fraction_done({.end = 4, .max_steps = 20}, progress), 0.5);
  EXPECT_EQ(fraction_done({.end = 4, .max_steps = 100}, progress), 0.25);
  EXPECT_DOUBLE_EQ(fraction_done({.end = 4, .max_steps = 100, .steady = 1e-8}, {.residual = 1e-6}),
                   0.75);
}

TEST(Console, DurationsAreRoundedBeforeTheyAreSplit) {
  EXPECT_EQ(describe_seconds(0.254), "0.25 s");
  EXPECT_EQ(describe_seconds(59.7), "1 min 00 s");
  EXPECT_EQ(describe_seconds(3599.8), "1 h 00 min");
  EXPECT_EQ(describe_seconds(std::nan("")), "unknown time");
}

TEST(Console, APathIsOneWordForTheShell) {
  EXPECT_EQ(shell_word("output/sedov-3d/a_1.hdf"), "output/sedov-3d/a_1.hdf");
  EXPECT_EQ(shell_word("it's $HOME"), "'it'\\''s $HOME'");
}

}  // namespace
}  // namespace squall::test
