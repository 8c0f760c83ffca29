#include "amr/bodies/surface_levels.hpp"

#include "amr/patch.hpp"

namespace squall {

SurfaceLevels::Facts& SurfaceLevels::facts(const Location& patch) {
  const auto [entry, is_new] = facts_.try_emplace(patch);
  Facts& found = entry->second;
  if (!is_new) return found;
  bool is_clear = true;
  for (int body = 0; body < std::ssize(solid_->bodies()); ++body) {
    if (!solid_->is_near(body, patch, Solid::coarse_clearance)) continue;
    is_clear = false;
    found.must_split = found.must_split || patch.level < solid_->bodies()[body].level;
  }
  found.is_buried = is_clear && solid_->distance(solid_->box().center(patch, {})) < 0;
  return found;
}

bool SurfaceLevels::is_buried(const Location& patch) { return facts(patch).is_buried; }

// Splitting a patch also splits the parents of its neighbours, to keep the mesh balanced.
bool SurfaceLevels::may_split(const Location& patch) {
  std::optional<bool>& known = facts(patch).may_split;
  if (known) return *known;
  bool allowed = true;
  bool is_beyond_a_level = false;
  for (int body = 0; body < std::ssize(solid_->bodies()); ++body) {
    const int level = solid_->bodies()[body].level;
    is_beyond_a_level = is_beyond_a_level || patch.level > level;
    if (patch.level == level && solid_->is_near(body, patch, Solid::fine_clearance))
      allowed = false;
  }
  const Box& box = solid_->box();
  for (int region = first_region(box.dimension);
       allowed && is_beyond_a_level && region <= last_region(box.dimension); ++region) {
    Location neighbor = patch;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const int count = box.patches(axis, patch.level);
      const int index = patch.index[axis] + direction_of(region)[axis];
      neighbor.index[axis] =
          box.periodic[axis] ? (index + count) % count : std::clamp(index, 0, count - 1);
    }
    allowed = may_split(neighbor.parent());
  }
  return *(known = allowed);
}

int SurfaceLevels::bound(const Location& leaf, int wanted) {
  // Features that move would fill the memory with places that they have left.
  constexpr std::size_t most_facts = 1 << 22;
  if (facts_.size() > most_facts) facts_.clear();
  const Facts& known = facts(leaf);
  if (known.must_split) return leaf.level + 1;
  if (known.is_buried) wanted = std::max(leaf.level - 1, 0);
  if (wanted > leaf.level) return may_split(leaf) ? wanted : leaf.level;
  return wanted < leaf.level && facts(leaf.parent()).must_split ? leaf.level : wanted;
}

}  // namespace squall
