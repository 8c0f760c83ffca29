#pragma once

#include <cstdint>
#include <string>

#include "src/run/console.hpp"
#include "src/run/recorder.hpp"
#include "src/run/signals.hpp"

namespace squall {

enum class Status { finished, stopped, failed };

struct Outcome {
  Status status = Status::finished;
  std::string reason{};  ///< why it did not finish
};

/// The time of the `number`th output after the start: a multiple of `every`, or the end, or
/// infinity. A multiple that misses the end by round-off is the end.
double output_time(const Problem& problem, std::int64_t number);

/// Steps and records, from the first state to the last. Collective.
Outcome run_loop(const Problem& problem, Solver& solver, Recorder& recorder, Console& console,
                 const StopSignals& signals);

}  // namespace squall
