#pragma once

#include <map>
#include <string>

#include "src/run/loop.hpp"
#include "src/run/simulation.hpp"

namespace squall {

struct Timings {
  /// From the end of the set-up to the end of the run, but for writing files.
  double step_seconds = 0;
  /// On this rank.
  std::map<std::string, double> phases;
};

/// "finished", "stopped" or "failed"
const char* status_name(Status status);

double updates_per_second(const Progress& progress, const Timings& timings);

/// The text of summary.json. Collective.
std::string summary_text(const Problem& problem, Simulation& simulation, const Outcome& outcome,
                         const Timings& timings);

}  // namespace squall
