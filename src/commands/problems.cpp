#include <fmt/format.h>

#include <algorithm>

#include "src/case/reference.hpp"
#include "src/case/shipped.hpp"
#include "src/commands/commands.hpp"

namespace squall {

ExitStatus problems_command(const std::optional<std::string>& name) {
  if (name) {
    fmt::print("{}", shipped_problem(*name).text);
    return ExitStatus::done;
  }
  std::size_t width = 0;
  for (const ShippedProblem& problem : shipped_problems()) {
    width = std::max(width, problem.name.size());
  }
  for (const ShippedProblem& problem : shipped_problems()) {
    fmt::print("{:<{}}  {}\n", problem.name, width, problem.summary);
  }
  return ExitStatus::done;
}

ExitStatus keys_command() {
  fmt::print("{}", problem_reference());
  return ExitStatus::done;
}

}  // namespace squall
