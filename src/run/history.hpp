#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solvers/solver.hpp"
#include "src/case/problem.hpp"

namespace squall {

/// The rows of history.csv, and when one is due.
class History {
 public:
  /// Throws `InputError` if the integrals are too large to evaluate.
  History(const Problem& problem, Solver& solver);

  /// Call once after each step that is not a side step.
  bool is_due_after(const Progress& progress);
  [[nodiscard]] bool has_row_for(const Progress& progress) const;

  /// The row for the present state, after the header if it is the first. Collective.
  std::string next_row();

 private:
  Solver& solver_;
  std::optional<std::int64_t> steps_between_rows_;
  std::vector<std::string> integral_names_;
  std::vector<Expression> integrands_;
  int substeps_since_row_ = 0;
  std::optional<double> time_of_row_;
};

}  // namespace squall
