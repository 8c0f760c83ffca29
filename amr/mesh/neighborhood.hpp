#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "amr/mesh/forest.hpp"
#include "amr/patch.hpp"

namespace squall {

/// This rank's leaves, then its ghosts, and which of them touch.
class Neighborhood {
 public:
  enum class Relation : std::uint8_t { outside, same, coarser, finer };

  struct Link {
    Relation relation;
    int leaf;  ///< if `same` or `coarser`
  };

  Neighborhood(const Box& box, std::vector<Location> leaves, std::span<const Ghost> ghosts);

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] int size() const { return static_cast<int>(locations_.size()); }
  [[nodiscard]] int own_count() const { return own_count_; }
  [[nodiscard]] bool is_own(int leaf) const { return leaf < own_count_; }
  [[nodiscard]] std::span<const Location> own_leaves() const {
    return std::span(locations_).first(own_count_);
  }
  [[nodiscard]] const Location& location(int leaf) const { return locations_[leaf]; }
  [[nodiscard]] int owner(int ghost) const { return owners_[ghost - own_count_]; }

  /// The leaf at `location`, or -1.
  [[nodiscard]] int find(const Location& location) const;

  /// Beyond a ghost, leaves that this rank does not know pass for finer ones.
  [[nodiscard]] Link link(int leaf, int region) const { return links_[leaf][region]; }

  /// Calls `visit(neighbor)` for each known leaf that covers part of a leaf's region.
  template <class Visit>
  void each_neighbor(int leaf, int region, Visit visit) const {
    const Link found = link(leaf, region);
    if (found.relation == Relation::outside) return;
    if (found.relation != Relation::finer) return visit(found.leaf);
    const Index direction = direction_of(region);
    const Location beside = *shifted(location(leaf), direction);
    for (int which = 0; which < 1 << box_.dimension; ++which) {
      const auto is_far = [&](int axis) {
        return direction[axis] == ((which >> axis & 1) != 0 ? 1 : -1);
      };
      if (is_far(0) || is_far(1) || is_far(2)) continue;
      if (const int child = find(beside.child(which)); child >= 0) visit(child);
    }
  }

 private:
  /// Wraps around periodic sides; nothing beyond the others.
  [[nodiscard]] std::optional<Location> shifted(Location location, const Index& direction) const;
  [[nodiscard]] std::size_t bucket(const Location& location) const;
  [[nodiscard]] Link search(const Location& location, int region) const;

  Box box_;
  std::vector<Location> locations_;
  int own_count_;
  std::vector<int> owners_;
  std::vector<int> buckets_;  // open addressing: a mesh change asks a few million times a second
  std::vector<std::array<Link, region_count>> links_;
};

}  // namespace squall
