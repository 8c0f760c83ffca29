#include "amr/regrid/level_choice.hpp"

#include <algorithm>
#include <bit>

#include "amr/bodies/surface_levels.hpp"
#include "amr/regrid/cell_search.hpp"
#include "amr/subcycling.hpp"

namespace squall {
namespace {

std::vector<int> demanded_levels(const Neighborhood& leaves, std::span<const Demand> demands,
                                 SurfaceLevels* surfaces) {
  std::vector<int> wanted(leaves.size());
  for (int leaf = 0; leaf < leaves.size(); ++leaf) {
    if (surfaces != nullptr && demands[leaf] != 0 && surfaces->is_buried(leaves.location(leaf)))
      continue;
    const auto finer = static_cast<std::uint32_t>(demands[leaf] >> finer_demand_shift);
    for (auto rest = static_cast<std::uint32_t>(demands[leaf]) | finer; rest != 0;
         rest &= rest - 1) {
      const int region = std::countr_zero(rest);
      const int level = leaves.location(leaf).level + static_cast<int>(finer >> region & 1);
      leaves.each_neighbor(leaf, region, [&](int neighbor) {
        wanted[neighbor] = std::max(wanted[neighbor], level);
      });
    }
  }
  wanted.resize(leaves.own_count());
  return wanted;
}

bool touches_finer(const Neighborhood& leaves, int leaf) {
  const int dimension = leaves.box().dimension;
  for (int region = first_region(dimension); region <= last_region(dimension); ++region) {
    if (leaves.link(leaf, region).relation == Neighborhood::Relation::finer) return true;
  }
  return false;
}

/// Leaves only those wishes to merge that can come true, so that a mesh at rest costs no rebuild.
void keep_whole_families(const Neighborhood& leaves, std::vector<int>& wanted) {
  const int children = 1 << leaves.box().dimension;
  const auto merges = [&](int first) {
    const Location& eldest = leaves.location(first);
    if (eldest.child_number() != 0 || first + children > leaves.own_count()) return false;
    for (int leaf = first; leaf < first + children; ++leaf) {
      const int level = leaves.location(leaf).level;
      if (level != eldest.level || wanted[leaf] >= level || touches_finer(leaves, leaf))
        return false;
    }
    return true;
  };
  for (int leaf = 0; leaf < leaves.own_count(); ++leaf) {
    if (merges(leaf)) {
      leaf += children - 1;
    } else {
      wanted[leaf] = std::max(wanted[leaf], leaves.location(leaf).level);
    }
  }
}

}  // namespace

LevelChoice::LevelChoice(const RefineRules& rules, const std::vector<InitialFeature>& features)
    : levels_(rules.levels) {
  if (rules.solid) surfaces_ = std::make_shared<SurfaceLevels>(rules.solid);
  for (const RefineRegion& region : rules.regions) {
    regions_.push_back({Program({region.inside}), region.inside.uses_time(),
                        std::min(region.min_level, levels_), region.max_level});
  }
  for (const InitialFeature& feature : features) {
    features_.push_back({Program({feature.field}), feature.threshold});
  }
}

int LevelChoice::apply_rules(const Box& box, const Location& leaf, int wanted, double time,
                             double horizon) const {
  const int highest = std::min(leaf.level + 1, levels_);
  const CellSearch now{box, levels_, time};
  const auto meets = [&](const Region& region, const Location& patch) {
    // A region may move by more than its width, or come and go, before the next regrid.
    for (int tick = 0; tick <= (region.moves ? Schedule::longest_step : 0); ++tick) {
      const CellSearch then{box, levels_, time + horizon * tick / Schedule::longest_step};
      if (then.holds_somewhere(region.inside, patch)) return true;
    }
    return false;
  };
  for (const Feature& feature : features_) {
    if (wanted < highest && now.jumps_somewhere(feature.field, feature.threshold, leaf))
      wanted = highest;
  }
  for (const Region& region : regions_) {
    if (std::min(wanted, highest) <= region.max_level) continue;
    // Siblings must agree, so the patch that would remain decides.
    Location ancestor = leaf;
    while (ancestor.level > region.max_level) ancestor = ancestor.parent();
    if (meets(region, ancestor)) wanted = region.max_level;
  }
  for (const Region& region : regions_) {
    const bool matters =
        region.min_level >= leaf.level && wanted < std::min(region.min_level, highest);
    if (matters && meets(region, leaf)) wanted = region.min_level;
  }
  return std::clamp(wanted, std::max(leaf.level - 1, 0), highest);
}

std::vector<int> LevelChoice::choose(const Neighborhood& leaves, std::span<const Demand> demands,
                                     double time, double horizon) const {
  std::vector<int> wanted = demanded_levels(leaves, demands, surfaces_.get());
  const bool searches = !regions_.empty() || !features_.empty();
#pragma omp parallel for schedule(dynamic, 8) if (searches && leaves.own_count() > 64)
  for (int leaf = 0; leaf < leaves.own_count(); ++leaf) {
    wanted[leaf] = apply_rules(leaves.box(), leaves.location(leaf), wanted[leaf], time, horizon);
  }
  for (int leaf = 0; surfaces_ && leaf < leaves.own_count(); ++leaf)
    wanted[leaf] = surfaces_->bound(leaves.location(leaf), wanted[leaf]);
  keep_whole_families(leaves, wanted);
  return wanted;
}

}  // namespace squall
