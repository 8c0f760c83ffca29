#include "amr/layout.hpp"

#include <algorithm>
#include <numeric>

#include "amr/round_builder.hpp"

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

int face_region(int axis, int direction) {
  Index step{};
  step[axis] = direction;
  return region_of(step);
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

/// The same cells as `copy`, but from the block that holds a whole face of its source, across
/// `axis`.
Transfer excerpt_of_face(Transfer copy, const CellBox& face, int axis) {
  copy.kind = Kind::excerpt;
  copy.from[axis] = 0;
  std::ranges::copy(face.extent, copy.block.begin());
  return copy;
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
    for (const auto& [excerpt, patch, region] : excerpts_) {
      layout_.late.unpacks.items[excerpt].source = ~layout_.patches[patch].regions[region];
    }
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
    const auto [relation, beside] = leaves_.link(leaf, region);
    const int face = face_of(direction);
    if (face >= 0 && (relation == Relation::coarser || relation == Relation::finer)) {
      add_register(leaf, region, patch);
    }
    if (relation == Relation::outside) return add_outer_region(leaf, region, patch);

    const bool is_early =
        face >= 0 && relation != Relation::coarser && patch.location.level < finest_level_;
    RoundBuilder& round = is_early ? early_ : late_;
    const auto transfer_from = [&](int neighbor) {
      return halo_transfer(patch.location, direction, cells, leaves_.location(neighbor),
                           dimension_);
    };
    const int axis = relation == Relation::same && face < 0 ? shared_face(leaf, region) : -1;
    if (axis >= 0) return add_excerpt(transfer_from(beside), leaf, region, axis, patch);
    if (relation != Relation::finer && leaves_.is_own(leaf) && !leaves_.is_own(beside)) {
      return round.receive_in_place(beside, leaf, region, cells.size());
    }
    const int address = take_room(leaf, cells.size());
    patch.regions[region] = ~address;
    leaves_.each_neighbor(leaf, region, [&](int neighbor) {
      Transfer transfer = transfer_from(neighbor);
      transfer.target = address;
      round.add(transfer, neighbor, leaf);
    });
  }

  void add_register(int leaf, int region, Patch& patch) {
    const int face = face_of(direction_of(region));
    const bool is_finer = leaves_.link(leaf, region).relation == Relation::finer;
    patch.registers[face] = take_room(leaf, 2 * cells_on_face(dimension_));
    (is_finer ? patch.faces_to_finer : patch.faces_to_coarser) |= 1 << face;
    if (!is_finer) return;
    leaves_.each_neighbor(leaf, region, [&](int neighbor) {
      Transfer transfer = flux_transfer(face, leaves_.location(neighbor), dimension_);
      transfer.target = patch.registers[face] + cells_on_face(dimension_);
      fluxes_.add(transfer, neighbor, leaf);
    });
  }

  void add_outer_region(int leaf, int region, Patch& patch) {
    if (!leaves_.is_own(leaf)) return;
    const Index direction = direction_of(region);
    patch.regions[region] =
        ~take_room(leaf, region_cells(direction, dimension_, halo_depth_).size());
    const int number = layout_.patch_of_leaf[leaf];
    PatchGroup& group = number < layout_.frontier.first_patch ? layout_.inland : layout_.frontier;
    (face_of(direction) >= 0 ? layout_.outer_faces : group.outer_corners)
        .add(patch.location.level, {number, region});
  }

  /// The cells at an edge or corner need not travel if their patch sends the same rank a face that
  /// has them. Returns the axis across that face, or -1; sender and receiver find the same.
  [[nodiscard]] int shared_face(int leaf, int region) const {
    const auto owner = [&](int of) { return leaves_.is_own(of) ? -1 : leaves_.owner(of); };
    const int source = leaves_.link(leaf, region).leaf;
    // A face across z has the longest rows.
    for (int axis = dimension_ - 1; axis >= 0; --axis) {
      const int direction = direction_of(region)[axis];
      if (direction == 0) continue;
      const Neighborhood::Link across = leaves_.link(source, face_region(axis, -direction));
      if (across.relation == Relation::same && owner(across.leaf) == owner(leaf)) return axis;
    }
    return -1;
  }

  void add_excerpt(Transfer copy, int leaf, int region, int axis, Patch& patch) {
    if (!leaves_.is_own(leaf)) return;
    const int direction = direction_of(region)[axis];
    const int face = face_region(axis, direction);
    const int source = leaves_.link(leaf, region).leaf;
    const int holder = leaves_.link(source, face_region(axis, -direction)).leaf;
    copy.target = take_room(leaf, copy.size());
    patch.regions[region] = ~copy.target;
    excerpts_.push_back({layout_.late.unpacks.items.size(), layout_.patch_of_leaf[holder], face});
    layout_.late.unpacks.add(
        patch.location.level,
        excerpt_of_face(copy, region_cells(direction_of(face), dimension_, halo_depth_), axis));
  }

  /// An item of the late round's unpacks, and the region whose block it reads.
  struct Excerpt {
    std::size_t item;
    int patch;
    int region;
  };

  Layout& layout_;
  const Neighborhood& leaves_;
  int dimension_;
  int halo_depth_;
  int finest_level_;
  RoundBuilder early_;
  RoundBuilder late_;
  RoundBuilder fluxes_;
  std::vector<Excerpt> excerpts_;
};

}  // namespace

Layout::Layout(Neighborhood leaves, std::vector<int> leaf_slots, int halo_depth, int finest_level)
    : neighborhood(std::move(leaves)), slots(std::move(leaf_slots)) {
  LayoutBuilder(*this, halo_depth, finest_level).build();
}

}  // namespace squall
