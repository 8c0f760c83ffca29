#include "src/run/loop.hpp"

#include <fmt/format.h>

namespace squall {
namespace {

Outcome step_until_done(const Problem& problem, Solver& solver, Recorder& recorder,
                        Checkpointer& checkpointer, Console& console) {
  std::optional<Outcome> outcome = limit_reached(problem.time, solver.progress());
  while (!outcome) {
    if (const auto reason = checkpointer.before_step()) return {Status::stopped, *reason};
    const double stop = recorder.next_output_time();
    const bool is_side_step = solver.advance(stop);
    const Progress progress = solver.progress();
    if (!is_side_step) {
      recorder.record_step(progress);
      outcome = limit_reached(problem.time, progress);
    } else if (stop == problem.time.end) {
      outcome = Outcome{};
    } else {
      // A side step is discarded, so it counts neither for the history nor for max_steps.
      recorder.record_output_time();
    }
    console.show(progress);
  }
  return *outcome;
}

}  // namespace

std::optional<Outcome> limit_reached(const TimeLimits& limits, const Progress& progress) {
  if (limits.end && progress.time >= *limits.end) return Outcome{};
  if (limits.steady && progress.residual && *progress.residual <= *limits.steady) {
    return Outcome{Status::converged};
  }
  if (!limits.max_steps || progress.steps < *limits.max_steps) return std::nullopt;
  if (!limits.end && !limits.steady) return Outcome{};
  const std::string goal = limits.end ? fmt::format("time.end = {}", *limits.end)
                                      : fmt::format("time.steady = {}", *limits.steady);
  return Outcome{Status::stopped,
                 fmt::format("time.max_steps = {} came before {}", *limits.max_steps, goal)};
}

Outcome run_loop(const Problem& problem, Solver& solver, Recorder& recorder,
                 Checkpointer& checkpointer, Console& console) {
  Outcome outcome;
  try {
    recorder.record_first_state();
    try {
      outcome = step_until_done(problem, solver, recorder, checkpointer, console);
    } catch (const OutOfMemory& error) {
      outcome = {Status::stopped, error.what()};
    }
    // What matters more goes first, since time or room may run out.
    if (outcome.status == Status::stopped) checkpointer.write();
    recorder.record_last_state();
    if (problem.output.snapshots) checkpointer.write();
    return outcome;
  } catch (const RunError& error) {
    outcome = {Status::failed, error.what()};
  }
  try {
    recorder.record_last_good_state();
  } catch (const RunError& error) {
    outcome.reason += fmt::format("; {}", error.what());
  }
  return outcome;
}

}  // namespace squall
