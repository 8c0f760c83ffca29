#pragma once

#include <vector>

#include "amr/grid.hpp"

namespace squall {

/// How the levels' steps nest. Time is counted in ticks, the steps of the finest level. Each level
/// takes steps twice as long as the next finer one, but no longer than `longest_step` ticks.
class Schedule {
 public:
  /// All levels meet at least this often, to regrid and to check their steps.
  static constexpr int longest_step = 8;

  Schedule(int finest_level, bool subcycle);

  /// In a step of the coarsest level.
  [[nodiscard]] int ticks() const { return step_length(0); }
  [[nodiscard]] int step_length(int level) const;
  /// The coarsest level with a step that starts, or ends, at `tick`.
  [[nodiscard]] int first_level_at(int tick) const;
  /// By level, in a step of the coarsest.
  [[nodiscard]] std::vector<int> steps() const;

 private:
  int finest_level_;
  int depth_;
};

/// Takes every level from the current state, which stays intact, to the trial state `dt` later.
/// Collective.
void step_levels(Grid& grid, const Schedule& schedule, double time, double dt);

}  // namespace squall
