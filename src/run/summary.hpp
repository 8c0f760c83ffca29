#pragma once

#include <string>

#include "src/forces/coefficients.hpp"
#include "src/run/loop.hpp"
#include "src/run/run_timer.hpp"
#include "src/run/simulation.hpp"

namespace squall {

/// "finished", "converged", "stopped" or "failed"
const char* status_name(Status status);

double updates_per_second(const Progress& progress, const Timings& timings);

/// The text of summary.json. Collective.
std::string summary_text(const Problem& problem, Simulation& simulation, const Outcome& outcome,
                         const Timings& timings, const std::vector<BodyReport>& bodies);

}  // namespace squall
