#include "amr/layout.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace squall {
namespace {

using Relation = Neighborhood::Relation;
using Kind = Transfer::Kind;
constexpr int half_edge = patch_edge / 2;

/// The face that a region lies across, or -1 for an edge or corner.
int face_of(const Index& direction) {
  if (std::abs(direction[0]) + std::abs(direction[1]) + std::abs(direction[2]) != 1) return -1;
  const int axis = std::abs(direction[1]) + 2 * std::abs(direction[2]);
  return 2 * axis + (direction[axis] > 0 ? 1 : 0);
}

/// What a neighbour contributes to a region of `target`; source and target are left to fill in.
Transfer halo_transfer(const Location& target, const Index& direction, const CellBox& cells,
                       const Location& neighbor, int dimension) {
  Transfer transfer{};
  const int finer_by = neighbor.level - target.level;
  transfer.kind = finer_by == 0 ? Kind::copy : (finer_by > 0 ? Kind::average : Kind::interpolate);
  for (int axis = 0; axis < 3; ++axis) {
    int from = cells.lower[axis] - patch_edge * direction[axis];
    int extent = cells.extent[axis];
    if (finer_by < 0) {
      from = (from + ((target.index[axis] + direction[axis]) & 1) * patch_edge) / 2;
    } else if (finer_by > 0 && direction[axis] != 0) {
      from = 2 * from % patch_edge;
    } else if (finer_by > 0 && axis < dimension) {
      extent = half_edge;
      transfer.to[axis] = (neighbor.index[axis] & 1) * half_edge;
    }
    transfer.from[axis] = from;
    transfer.extent[axis] = extent;
    transfer.block[axis] = cells.extent[axis];
  }
  return transfer;
}

/// What a finer neighbour contributes to the register of `face`.
Transfer flux_transfer(int face, const Location& neighbor, int dimension) {
  Transfer transfer{};
  transfer.kind = Kind::mean_flux;
  transfer.face = face ^ 1;
  transfer.extent = transfer.block = {1, 1, 1};
  for (int axis = 0, along = 0; axis < dimension; ++axis) {
    if (axis == face / 2) continue;
    transfer.to[along] = (neighbor.index[axis] & 1) * half_edge;
    transfer.extent[along] = half_edge;
    transfer.block[along++] = patch_edge;
  }
  return transfer;
}

/// Sorts one round's transfers into local ones and messages. Sender and receiver both go through
/// the receiving patches by level, Morton order and region, so they agree on a message's contents.
class RoundBuilder {
 public:
  RoundBuilder(Round& round, const Layout& layout) : round_(round), layout_(layout) {}

  void add(Transfer transfer, int source, int target) {
    const Neighborhood& leaves = layout_.neighborhood;
    const int level = leaves.location(target).level;
    if (leaves.is_own(source)) transfer.source = layout_.patch_of_leaf[source];
    if (leaves.is_own(source) && leaves.is_own(target)) {
      round_.local.add(level, transfer);
    } else if (leaves.is_own(source)) {
      transfer.to = {};
      transfer.block = transfer.extent;
      transfer.target = outbox_.append(leaves.owner(target), level, transfer.size());
      round_.packs.add(level, transfer);
    } else if (leaves.is_own(target)) {
      transfer.kind = Kind::unpack;
      transfer.source = inbox_.append(leaves.owner(source), level, transfer.size());
      round_.unpacks.add(level, transfer);
    }
  }

  /// Gives the messages their places, from `side_cells` on.
  void finish(std::int64_t& side_cells) {
    round_.sends = outbox_.place(side_cells, round_.packs.items, &Transfer::target);
    round_.receives = inbox_.place(side_cells, round_.unpacks.items, &Transfer::source);
  }

 private:
  class Mailbox {
   public:
    /// Returns the address within the rank's message.
    int append(int rank, int level, int cells) {
      Message& message = messages_[rank];
      message.rank = rank;
      message.cells.add(level, cells);
      destinations_.push_back(&message);
      return message.cells.total() - cells;
    }

    std::vector<Message> place(std::int64_t& side_cells, std::vector<Transfer>& transfers,
                               int Transfer::*address) {
      std::vector<Message> placed;
      for (auto& [rank, message] : messages_) {
        message.address = static_cast<int>(side_cells);
        side_cells += message.cells.total();
        placed.push_back(message);
      }
      for (std::size_t i = 0; i < transfers.size(); ++i) {
        transfers[i].*address += destinations_[i]->address;
      }
      return placed;
    }

   private:
    std::map<int, Message> messages_;
    std::vector<const Message*> destinations_;
  };

  Round& round_;
  const Layout& layout_;
  Mailbox outbox_;
  Mailbox inbox_;
};

class LayoutBuilder {
 public:
  LayoutBuilder(Layout& layout, int halo_depth, int finest_level)
      : layout_(layout),
        leaves_(layout.neighborhood),
        dimension_(leaves_.box().dimension),
        halo_depth_(halo_depth),
        finest_level_(finest_level),
        early_(layout.early, layout),
        late_(layout.late, layout),
        fluxes_(layout.fluxes, layout) {}

  void build() {
    std::vector<int> order(leaves_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return leaves_.location(a).level < leaves_.location(b).level;
    });
    number_patches(order);
    for (const int leaf : order) add_leaf(leaf);
    for (RoundBuilder* round : {&early_, &late_, &fluxes_}) round->finish(layout_.side_cells);
  }

 private:
  /// Touching is mutual, so the few ghosts tell which leaves touch them.
  [[nodiscard]] std::vector<bool> touches_ghost() const {
    std::vector<bool> touches(leaves_.size());
    for (int ghost = leaves_.own_count(); ghost < leaves_.size(); ++ghost) {
      for (int region = first_region(dimension_); region <= last_region(dimension_); ++region) {
        leaves_.each_neighbor(ghost, region, [&](int neighbor) { touches[neighbor] = true; });
      }
    }
    return touches;
  }

  void number_patches(const std::vector<int>& order) {
    const std::vector<bool> is_frontier = touches_ghost();
    layout_.patches.resize(leaves_.own_count());
    layout_.patch_of_leaf.resize(leaves_.own_count());
    int patches = 0;
    for (PatchGroup* group : {&layout_.inland, &layout_.frontier}) {
      group->first_patch = patches;
      for (const int leaf : order) {
        if (!leaves_.is_own(leaf) || is_frontier[leaf] != (group == &layout_.frontier)) continue;
        layout_.patch_of_leaf[leaf] = patches++;
        group->starts.add(leaves_.location(leaf).level, 1);
      }
    }
  }

  /// Only our own patches take room; a ghost is visited for what we owe it.
  int take_room(int leaf, int cells) {
    const auto address = static_cast<int>(layout_.side_cells);
    if (leaves_.is_own(leaf)) layout_.side_cells += cells;
    return address;
  }

  void add_leaf(int leaf) {
    Patch patch{leaves_.location(leaf), {}, {-1, -1, -1, -1, -1, -1}, 0, 0};
    for (int region = first_region(dimension_); region <= last_region(dimension_); ++region) {
      const Neighborhood::Link link = leaves_.link(leaf, region);
      if (link.relation == Relation::same && leaves_.is_own(link.leaf) == leaves_.is_own(leaf)) {
        if (leaves_.is_own(leaf)) patch.regions[region] = layout_.slots[link.leaf];
      } else {
        add_halo(leaf, region, patch);
      }
    }
    if (!leaves_.is_own(leaf)) return;
    const int level = patch.location.level;
    layout_.patches[layout_.patch_of_leaf[leaf]] = patch;
    if (patch.faces_to_finer != 0) layout_.corrected.add(level, layout_.patch_of_leaf[leaf]);
  }

  void add_halo(int leaf, int region, Patch& patch) {
    const Index direction = direction_of(region);
    const CellBox cells = region_cells(direction, dimension_, halo_depth_);
    const Relation relation = leaves_.link(leaf, region).relation;
    const int face = face_of(direction);
    const int address = take_room(leaf, cells.size());
    patch.regions[region] = ~address;

    if (relation == Relation::outside && leaves_.is_own(leaf)) {
      const int number = layout_.patch_of_leaf[leaf];
      PatchGroup& group = number < layout_.frontier.first_patch ? layout_.inland : layout_.frontier;
      (face >= 0 ? layout_.outer_faces : group.outer_corners)
          .add(patch.location.level, {number, region});
    }
    if (face >= 0 && (relation == Relation::coarser || relation == Relation::finer)) {
      patch.registers[face] = take_room(leaf, 2 * cells_on_face(dimension_));
      (relation == Relation::finer ? patch.faces_to_finer : patch.faces_to_coarser) |= 1 << face;
    }
    const bool is_early =
        face >= 0 && relation != Relation::coarser && patch.location.level < finest_level_;
    leaves_.each_neighbor(leaf, region, [&](int neighbor) {
      const Location& source = leaves_.location(neighbor);
      Transfer transfer = halo_transfer(patch.location, direction, cells, source, dimension_);
      transfer.target = address;
      (is_early ? early_ : late_).add(transfer, neighbor, leaf);
      if (face < 0 || relation != Relation::finer) return;
      transfer = flux_transfer(face, source, dimension_);
      transfer.target = patch.registers[face] + cells_on_face(dimension_);
      fluxes_.add(transfer, neighbor, leaf);
    });
  }

  Layout& layout_;
  const Neighborhood& leaves_;
  int dimension_;
  int halo_depth_;
  int finest_level_;
  RoundBuilder early_;
  RoundBuilder late_;
  RoundBuilder fluxes_;
};

}  // namespace

Layout::Layout(Neighborhood leaves, std::vector<int> leaf_slots, int halo_depth, int finest_level)
    : neighborhood(std::move(leaves)), slots(std::move(leaf_slots)) {
  LayoutBuilder(*this, halo_depth, finest_level).build();
}

}  // namespace squall
