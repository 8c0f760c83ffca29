#include "src/run/loop.hpp"

#include <fmt/format.h>

#include <limits>

namespace squall {
namespace {

std::optional<Outcome> limit_reached(const TimeLimits& limits, const Progress& progress) {
  if (limits.end && progress.time >= *limits.end) return Outcome{};
  if (!limits.max_steps || progress.steps < *limits.max_steps) return std::nullopt;
  if (!limits.end) return Outcome{};
  return Outcome{Status::stopped, fmt::format("time.max_steps = {} came before time.end = {}",
                                              *limits.max_steps, *limits.end)};
}

Outcome step_until_done(const Problem& problem, Solver& solver, Recorder& recorder,
                        Console& console, const StopSignals& signals) {
  const Communicator communicator = solver.solution().communicator();
  std::optional<Outcome> outcome = limit_reached(problem.time, solver.progress());
  for (std::int64_t next_output = 1; !outcome;) {
    if (const auto signal = signals.received(communicator)) {
      return {Status::stopped, "received " + *signal};
    }
    const double stop = output_time(problem, next_output);
    const bool is_side_step = solver.advance(stop);
    const Progress progress = solver.progress();
    if (!is_side_step) {
      recorder.record_step(progress);
      outcome = limit_reached(problem.time, progress);
    } else if (stop == problem.time.end) {
      outcome = Outcome{};
    } else {
      // A side step is discarded, so it counts neither for the history nor for max_steps.
      recorder.record_frame();
      ++next_output;
    }
    console.show(progress);
  }
  return *outcome;
}

}  // namespace

double output_time(const Problem& problem, std::int64_t number) {
  const double end = problem.time.end.value_or(std::numeric_limits<double>::infinity());
  if (!problem.output.every) return end;
  const double time = static_cast<double>(number) * *problem.output.every;
  return time < end * (1 - 1e-9) ? time : end;
}

Outcome run_loop(const Problem& problem, Solver& solver, Recorder& recorder, Console& console,
                 const StopSignals& signals) {
  Outcome outcome;
  try {
    recorder.record_first_state();
    try {
      outcome = step_until_done(problem, solver, recorder, console, signals);
    } catch (const OutOfMemory& error) {
      outcome = {Status::stopped, error.what()};
    }
    recorder.record_last_state();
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
