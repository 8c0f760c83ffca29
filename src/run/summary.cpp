#include "src/run/summary.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <nlohmann/json.hpp>

#include "src/version.hpp"

namespace squall {

const char* status_name(Status status) {
  return std::array{"finished", "stopped", "failed"}[static_cast<std::size_t>(status)];
}

double updates_per_second(const Progress& progress, const Timings& timings) {
  return static_cast<double>(progress.cell_updates) / timings.step_seconds;
}

std::string summary_text(const Problem& problem, Simulation& simulation, const Outcome& outcome,
                         const Timings& timings) {
  const Progress progress = simulation.solver->progress();
  Solution& solution = simulation.solver->solution();
  const Communicator& communicator = solution.communicator();

  nlohmann::ordered_json summary;
  summary["status"] = status_name(outcome.status);
  if (outcome.status != Status::finished) summary["message"] = outcome.reason;
  summary["problem"] = problem.name;
  summary["method"] = problem.flow.scheme.method;
  summary["precision"] = precision_name(problem.flow.scheme.precision);
  summary["steps"] = progress.steps;
  summary["time"] = progress.time;
  summary["cells"] = progress.cells;
  summary["cells_per_level"] = cells_per_level(solution);
  summary["cell_updates"] = progress.cell_updates;
  for (const auto& [name, count] : progress.counters) summary[name] = count;
  summary["checksum"] = fmt::format("{:016x}", solution.checksum());
  summary["step_seconds"] = timings.step_seconds;
  summary["wall_seconds"] = process_clock.seconds();
  summary["updates_per_second"] = updates_per_second(progress, timings);
  for (const auto& [name, seconds] : timings.phases) {
    summary["phases"][name] = communicator.sum(seconds) / communicator.size();
  }
  summary["peak_memory_bytes"] = communicator.sum(simulation.device->peak_bytes());
  summary["device"] = device_kind(*simulation.device);
  summary["device_name"] = simulation.device->name();
  summary["ranks"] = communicator.size();
  summary["threads"] = omp_get_max_threads();
  summary["version"] = version();
  // A file's name need not be UTF-8.
  return summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace squall
