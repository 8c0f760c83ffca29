#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "amr/grid.hpp"
#include "amr/mesh/forest.hpp"
#include "amr/regrid/level_choice.hpp"
#include "amr/saved_state.hpp"

namespace squall {

/// Owns the forest, and keeps a grid in step with it. All calls are collective, and may throw
/// `OutOfMemory`, which leaves the grid as it was.
class Regridder {
 public:
  /// Installs the coarsest level, with no state yet.
  Regridder(Grid& grid, bool subcycle);

  /// Takes the mesh and the current state from `saved`. Also throws `InputError`.
  void restore(SavedState& saved);

  /// Refines by a level where the current state asks for it, and drops that state, for the caller
  /// to set afresh. Returns whether anything was refined.
  bool deepen(const LevelChoice& choice, double horizon);

  /// Refines and coarsens by a level to suit the current state for the next `horizon` of time, and
  /// carries the state along. Returns whether the mesh changed.
  bool regrid(const LevelChoice& choice, double time, double horizon);

 private:
  std::vector<int> wanted_levels(const LevelChoice& choice, double time, double horizon);
  /// Adapts and partitions the forest. Returns this rank's leaves between the two, or nothing if no
  /// leaf wanted a change.
  std::optional<std::vector<Location>> adapt(const std::vector<int>& wanted);
  std::unique_ptr<const Layout> make_layout(std::vector<Location> leaves, std::vector<int> slots);
  void install_empty();

  Grid& grid_;
  bool subcycle_;
  std::unique_ptr<Forest> forest_;
  Buffer<Demand> demands_;
  Buffer<Transfer> transfers_;
};

}  // namespace squall
