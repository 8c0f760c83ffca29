// Everything that follows from one mesh: where each patch finds its surroundings, and what must be
// moved for that. Every list is sorted by level, so the levels that start a step together, which
// are always the finest ones, make one range.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amr/mesh/neighborhood.hpp"
#include "amr/patch.hpp"

namespace squall {

/// Counts things that arrive in the order of their levels.
class LevelStarts {
 public:
  void add(int level, int count) {
    for (; known_ <= level; ++known_) starts_[known_] = total_;
    total_ += count;
  }
  [[nodiscard]] int total() const { return total_; }
  /// How many come before `level`.
  [[nodiscard]] int before(int level) const { return level < known_ ? starts_[level] : total_; }
  [[nodiscard]] int from(int level) const { return total_ - before(level); }

 private:
  std::array<int, level_capacity> starts_{};
  int known_ = 0;
  int total_ = 0;
};

template <class T>
struct LevelList {
  std::vector<T> items;
  LevelStarts starts;

  void add(int level, const T& item) {
    starts.add(level, 1);
    items.push_back(item);
  }
};

/// What travels to or from one rank: consecutive blocks of the side store.
struct Message {
  int rank = 0;
  int address = 0;
  LevelStarts cells;
};

/// One round of transfers, listed under the levels of the patches that receive them.
struct Round {
  LevelList<Transfer> local;
  LevelList<Transfer> packs;
  /// Only for blocks that a message does not hold just as a patch reads them.
  LevelList<Transfer> unpacks;
  std::vector<Message> sends;
  std::vector<Message> receives;
};

/// Patches that are updated in one launch.
struct PatchGroup {
  int first_patch = 0;
  LevelStarts starts;
  /// Edges and corners outside the domain, which mirror other regions of their own patch.
  LevelList<OuterRegion> outer_corners;
};

struct Layout {
  /// `slots` gives each own leaf's place in the pool; `finest_level` is that of all ranks.
  Layout(Neighborhood leaves, std::vector<int> leaf_slots, int halo_depth, int finest_level);

  Neighborhood neighborhood;
  std::vector<int> slots;
  std::vector<int> patch_of_leaf;

  /// First those that touch no other rank's, which are updated while messages travel.
  std::vector<Patch> patches;
  PatchGroup inland;
  PatchGroup frontier;

  /// Copies and averages across the faces of coarser levels, and outer regions across faces: all
  /// that the slopes of an interpolation may read. They read only the cells of patches.
  Round early;
  LevelList<OuterRegion> outer_faces;
  /// Interpolation, and all other copies and averages.
  Round late;
  /// Fluxes from finer patches, and the patches that they correct.
  Round fluxes;
  LevelList<int> corrected;

  std::int64_t side_cells = 0;
};

}  // namespace squall
