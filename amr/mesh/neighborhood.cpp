#include "amr/mesh/neighborhood.hpp"

#include <bit>

#include "amr/mesh/location_map.hpp"

namespace squall {

Neighborhood::Neighborhood(const Box& box, std::vector<Location> leaves,
                           std::span<const Ghost> ghosts)
    : box_(box), locations_(std::move(leaves)), own_count_(size()) {
  for (const Ghost& ghost : ghosts) {
    locations_.push_back(ghost.location);
    owners_.push_back(ghost.rank);
  }
  buckets_.assign(std::bit_ceil(4 * locations_.size() + 1), -1);
  for (int leaf = 0; leaf < size(); ++leaf) buckets_[bucket(locations_[leaf])] = leaf;

  links_.resize(locations_.size());
#pragma omp parallel for if (size() > 256)
  for (int leaf = 0; leaf < size(); ++leaf) {
    for (int region = first_region(box.dimension); region <= last_region(box.dimension); ++region) {
      links_[leaf][region] = search(locations_[leaf], region);
    }
  }
}

std::size_t Neighborhood::bucket(const Location& location) const {
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = LocationHash()(location) & mask;
  while (buckets_[at] >= 0 && locations_[buckets_[at]] != location) at = (at + 1) & mask;
  return at;
}

int Neighborhood::find(const Location& location) const { return buckets_[bucket(location)]; }

std::optional<Location> Neighborhood::shifted(Location location, const Index& direction) const {
  for (int axis = 0; axis < box_.dimension; ++axis) {
    const int span = box_.patches(axis, location.level);
    int& index = location.index[axis];
    index += direction[axis];
    if (index >= 0 && index < span) continue;
    if (!box_.periodic[axis]) return std::nullopt;
    index -= direction[axis] * span;
  }
  return location;
}

Neighborhood::Link Neighborhood::search(const Location& location, int region) const {
  const std::optional<Location> beside = shifted(location, direction_of(region));
  if (!beside) return {Relation::outside, -1};
  if (const int leaf = find(*beside); leaf >= 0) return {Relation::same, leaf};
  if (const int leaf = find(beside->parent()); leaf >= 0) return {Relation::coarser, leaf};
  return {Relation::finer, -1};
}

}  // namespace squall
