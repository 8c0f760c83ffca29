#include "src/run/history.hpp"

#include "amr/expression/program.hpp"
#include "io/csv.hpp"

namespace squall {
namespace {

/// A row costs a pass over the mesh, or a fraction of a step.
constexpr int default_substeps_between_rows = 10;

}  // namespace

History::History(const Problem& problem, Solver& solver)
    : solver_(solver), steps_between_rows_(problem.output.history_steps) {
  const Symbols symbols = solver.symbols();
  for (const auto& [name, integrand] : problem.output.integrals) {
    integral_names_.push_back(name);
    integrands_.push_back(integrand.substitute(symbols));
  }
  try {
    const Program trial(integrands_);
  } catch (const InputError& error) {
    throw InputError(locate(problem, SettingError("output.integrals", error.what())));
  }
}

bool History::is_due_after(const Progress& progress) {
  if (steps_between_rows_) return progress.steps % *steps_between_rows_ == 0;
  substeps_since_row_ += progress.substeps;
  return substeps_since_row_ >= default_substeps_between_rows;
}

bool History::has_row_for(const Progress& progress) const { return time_of_row_ == progress.time; }

std::string History::next_row() {
  const Progress progress = solver_.progress();
  const NamedValues totals = solver_.totals();
  std::vector<double> values{static_cast<double>(progress.steps), progress.time, progress.dt,
                             static_cast<double>(progress.cells)};
  for (const auto& total : totals) values.push_back(total.second);
  if (!integrands_.empty()) {
    const std::vector<double> integrals = solver_.solution().integrate(integrands_);
    values.insert(values.end(), integrals.begin(), integrals.end());
  }

  std::string header;
  if (!time_of_row_) {
    std::vector<std::string> names{"step", "time", "dt", "cells"};
    for (const auto& total : totals) names.push_back(total.first);
    names.insert(names.end(), integral_names_.begin(), integral_names_.end());
    header = csv_header(names);
  }
  time_of_row_ = progress.time;
  substeps_since_row_ = 0;
  return header + csv_row(values);
}

}  // namespace squall
