#include "solvers/godunov/walls/merging.hpp"

#include <algorithm>

namespace squall {
namespace {

/// The volume that a cell must borrow, if that is above 0. A sliver keeps nothing of its own state,
/// so it needs a whole cell behind a whole face.
double lack_of(const WallGeometry& geometry, const Index& cell) {
  constexpr double stable_volume = 0.6;
  return geometry.demand(cell) - geometry.volume(cell) / stable_volume;
}

}  // namespace

Merging::Merging(const WallGeometry& geometry)
    : geometry_(geometry), asked_(geometry.dimension(), 0) {
  geometry.each_cell(wall_rim - 1, [&](const Index& cell) {
    const double volume = geometry.volume(cell);
    if (volume == 0 || volume == 1 || !geometry.is_in_domain(cell)) return;
    const double lack = lack_of(geometry, cell);
    if (lack <= 0) return;
    auto [members, offered] = geometry.offers(cell);
    for (auto& [member, weight] : members) {
      if (lack < offered) weight *= lack / offered;
      asked_[member] += weight;
    }
    if (std::ranges::all_of(cell, [](int at) { return at >= -1 && at <= patch_edge; }))
      groups_.emplace(cell, std::move(members));
  });
  for (auto& [cell, members] : groups_) {
    for (auto& [member, weight] : members) {
      if (weight > 0) weight *= lent(member) / asked_[member];
    }
    members[0].weight = kept(cell);
  }
  std::erase_if(groups_, [](const auto& group) {
    return std::ranges::all_of(group.second,
                               [](const Weighted& member) { return member.weight == 0; });
  });
}

// A large cell may lend itself several times over, as it must in a corner: the small cells have too
// little gas to move it far.
double Merging::lent(const Index& cell) const {
  return std::min(asked_[cell], 1 + 4 * std::max(-lack_of(geometry_, cell), 0.0));
}

}  // namespace squall
