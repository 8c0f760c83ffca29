#include "amr/regrid/remap.hpp"

#include <algorithm>

namespace squall {
namespace {

using Kind = Transfer::Kind;

/// Hands out the lowest slots that are not taken.
class FreeSlots {
 public:
  explicit FreeSlots(std::span<const int> taken) {
    for (const int slot : taken) {
      if (slot >= std::ssize(taken_)) taken_.resize(slot + 1);
      taken_[slot] = true;
    }
  }

  int take() {
    while (next_ < std::ssize(taken_) && taken_[next_]) ++next_;
    return next_++;
  }
  [[nodiscard]] int end() const { return std::max(next_, static_cast<int>(taken_.size())); }

 private:
  std::vector<bool> taken_;
  int next_ = 0;
};

/// Fills a whole slot; or, for `average`, the part of it that `child` covers.
Transfer into_slot(const Box& box, Kind kind, int source, int slot, const Location& child = {}) {
  Transfer transfer{source, slot * box.patch_cells(), kind, 0, {}, {}, {1, 1, 1}, {1, 1, 1}};
  for (int axis = 0; axis < box.dimension; ++axis) {
    (kind == Kind::average ? transfer.to : transfer.from)[axis] =
        (child.index[axis] & 1) * patch_edge / 2;
    transfer.extent[axis] = kind == Kind::average ? patch_edge / 2 : patch_edge;
    transfer.block[axis] = patch_edge;
  }
  return transfer;
}

}  // namespace

Remap::Remap(const Grid& grid, std::span<const Location> adapted, int final_count) {
  plan_migration(grid, plan_adaption(grid, adapted), final_count);
}

std::vector<int> Remap::plan_adaption(const Grid& grid, std::span<const Location> adapted) {
  const Box& box = grid.box();
  const Layout& layout = grid.layout();
  const std::span<const Location> old = layout.neighborhood.own_leaves();
  const int children = 1 << box.dimension;
  FreeSlots free(layout.slots);
  std::vector<int> slots;
  std::size_t leaf = 0;
  for (const Location& location : adapted) {
    if (location.level == old[leaf].level) {
      slots.push_back(layout.slots[leaf++]);
      continue;
    }
    const int slot = slots.emplace_back(free.take());
    if (location.level > old[leaf].level) {
      adaptions_.push_back(
          into_slot(box, Kind::interpolate, layout.patch_of_leaf[leaf], slot, location));
      if (location.child_number() == children - 1) ++leaf;
      continue;
    }
    for (int child = 0; child < children; ++child, ++leaf) {
      adaptions_.push_back(
          into_slot(box, Kind::average, layout.patch_of_leaf[leaf], slot, old[leaf]));
    }
  }
  slots_needed_ = free.end();
  return slots;
}

void Remap::plan_migration(const Grid& grid, const std::vector<int>& slots, int final_count) {
  const Box& box = grid.box();
  const Migration migration(grid.communicator(), static_cast<int>(slots.size()), final_count);
  sends_ = migration.sends;
  receives_ = migration.receives;
  final_slots_.resize(final_count);
  std::vector<int> kept;
  // Leaves queue up in the idle pools, in order.
  for (int leaf = 0; leaf < std::ssize(slots); ++leaf) {
    if (const int number = migration.new_numbers[leaf]; number >= 0) {
      kept.push_back(final_slots_[number] = slots[leaf]);
    } else {
      departures_.push_back(into_slot(box, Kind::unpack, slots[leaf] * box.patch_cells(), leaf));
    }
  }
  FreeSlots free(kept);
  for (const Shipment& in : receives_) {
    for (int leaf = in.first; leaf < in.first + in.count; ++leaf) {
      final_slots_[leaf] = free.take();
      arrivals_.push_back(
          into_slot(box, Kind::unpack, leaf * box.patch_cells(), final_slots_[leaf]));
    }
  }
  slots_needed_ = std::max(slots_needed_, free.end());
}

void Remap::apply(Grid& grid, const MeshView& mesh, Buffer<Transfer>& scratch) const {
  const auto run = [&](const std::vector<Transfer>& transfers, void* side_store, Pool target) {
    scratch.assign(transfers);
    TransferJob job{mesh, scratch.data(), grid.pool(target)};
    job.mesh.side_store = side_store;
    grid.model().transfer(job, static_cast<int>(transfers.size()));
  };
  const auto parcels = [&](const std::vector<Shipment>& shipments, Pool pool) {
    const auto bytes =
        static_cast<std::size_t>(grid.box().patch_cells()) * grid.storage().cell_bytes();
    std::vector<Parcel> list;
    list.reserve(shipments.size());
    for (const auto& [rank, first, count] : shipments) {
      list.push_back({rank, grid.pool(pool) + first * bytes, count * bytes});
    }
    return list;
  };
  run(adaptions_, mesh.side_store, Pool::current);
  run(departures_, grid.pool(Pool::current), Pool::trial);
  grid.courier().start(parcels(sends_, Pool::trial), parcels(receives_, Pool::spare));
  grid.courier().finish();
  run(arrivals_, grid.pool(Pool::spare), Pool::current);
}

}  // namespace squall
