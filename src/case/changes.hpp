// What a resumed run may change in its problem.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "src/case/problem.hpp"

namespace squall {

/// Values are as in TOML, or "not set".
struct Change {
  std::string key;
  std::string before;
  std::string after;
};

/// In the order of the problem file, with its defaults filled in.
std::vector<Change> changes_between(const Problem& earlier, const Problem& problem);

/// Throws `InputError`, naming the key, unless `problem` can carry on a run of `earlier` that has
/// come as far as `time` and `steps`.
void check_can_resume(const Problem& earlier, const Problem& problem, double time,
                      std::int64_t steps);

/// For a run of `earlier` whose `residual` meets the `time.steady` of `problem`, so that no step
/// would follow: whether its outputs stand too. Throws `InputError` if a change needs steps.
bool leaves_converged_run(const Problem& earlier, const Problem& problem, double residual);

}  // namespace squall
