#pragma once

#include <optional>
#include <string>

#include "src/run/checkpointer.hpp"
#include "src/run/console.hpp"
#include "src/run/recorder.hpp"

namespace squall {

enum class Status { finished, converged, stopped, failed };

/// Whether the run did what was asked.
inline bool is_done(Status status) {
  return status == Status::finished || status == Status::converged;
}

struct Outcome {
  Status status = Status::finished;
  std::string reason{};  ///< why it is not done
};

/// How a run ends that has come so far, if it does.
std::optional<Outcome> limit_reached(const TimeLimits& limits, const Progress& progress);

/// Steps and records, from the first state to the last. Collective.
Outcome run_loop(const Problem& problem, Solver& solver, Recorder& recorder,
                 Checkpointer& checkpointer, Console& console);

}  // namespace squall
