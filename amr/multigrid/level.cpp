#include "amr/multigrid/level.hpp"

#include <algorithm>
#include <map>

namespace squall {
namespace {

using Relation = Neighborhood::Relation;

int region_across(int face) {
  Index direction{};
  direction[face / 2] = face % 2 == 0 ? -1 : 1;
  return region_of(direction);
}

/// Of its parent's face.
int quarter_of(const Location& child, int face) {
  return (child.index[along_face(face / 2, 0)] & 1) +
         2 * (child.index[along_face(face / 2, 1)] & 1);
}

}  // namespace

/// Lays out the face store: what is filled here, then each message. Both ends of a message go
/// through the receiving leaves in Morton order, and so agree on its contents.
class MultigridLevel::Builder {
 public:
  Builder(MultigridLevel& level, const Neighborhood& leaves, std::span<const int> slots)
      : level_(level), leaves_(leaves), slots_(slots), faces_(2 * leaves.box().dimension) {}

  void build(int root_depth) {
    number_blocks();
    for (int leaf = 0; leaf < leaves_.size(); ++leaf) {
      if (leaves_.is_own(leaf)) start_block(leaf, root_depth);
      for (int face = 0; face < faces_; ++face) {
        leaves_.each_neighbor(leaf, region_across(face),
                              [&](int source) { link(leaf, face, source); });
      }
    }
    std::vector<FaceTransfer> transfers;
    level_.face_sends_ = place(outbox_, [&](FaceTransfer transfer, int address) {
      transfer.target = address;
      transfers.push_back(transfer);
    });
    level_.face_receives_ = place(inbox_, [](int* source, int address) { *source = address; });
    level_.pack_count_ = static_cast<int>(transfers.size());
    level_.local_count_ = static_cast<int>(local_.size());
    transfers.insert(transfers.end(), local_.begin(), local_.end());
    level_.transfers_.assign(transfers);
    level_.face_store_.reserve(used_ * level_.number_bytes_);
  }

 private:
  template <class Entry>
  using Mailbox = std::map<int, std::vector<std::pair<Entry, int>>>;  // by rank, with sizes

  void number_blocks() {
    std::vector<bool> is_frontier(leaves_.size());
    for (int ghost = leaves_.own_count(); ghost < leaves_.size(); ++ghost) {
      for (int face = 0; face < faces_; ++face) {
        leaves_.each_neighbor(ghost, region_across(face),
                              [&](int leaf) { is_frontier[leaf] = true; });
      }
    }
    const int count = leaves_.own_count();
    level_.inland_count_ =
        static_cast<int>(std::count(is_frontier.begin(), is_frontier.begin() + count, false));
    level_.blocks_.assign(count, {});
    level_.block_of_leaf_.resize(count);
    level_.side_faces_.clear();
    std::array next{0, level_.inland_count_};
    for (int leaf = 0; leaf < count; ++leaf)
      level_.block_of_leaf_[leaf] = next[is_frontier[leaf] ? 1 : 0]++;
  }

  void start_block(int leaf, int root_depth) {
    Block& block = level_.block_of_leaf(leaf);
    block.slot = slots_[leaf];
    block.level = leaves_.location(leaf).level - root_depth;
    for (int face = 0; face < faces_; ++face) {
      if (leaves_.link(leaf, region_across(face)).relation != Relation::outside) continue;
      block.across[face] = Across::side;
      block.sources[face][0] = static_cast<int>(level_.side_faces_.size());
      level_.side_faces_.push_back({{block.level, leaves_.location(leaf).index}, face});
    }
  }

  void link(int leaf, int face, int source) {
    const bool receives = leaves_.is_own(leaf);
    const bool gives = leaves_.is_own(source);
    if (!receives && !gives) return;
    const int finer_by = leaves_.location(source).level - leaves_.location(leaf).level;
    const Across same = receives && gives ? Across::own : Across::remote;
    const Across across = finer_by == 0 ? same : (finer_by > 0 ? Across::finer : Across::coarser);
    int size = 1;
    for (const int which : {0, 1}) {
      const int cells = level_.shape_[along_face(face / 2, which)];
      size *= finer_by > 0 ? (cells + 1) / 2 : cells;
    }
    const FaceTransfer transfer{
        gives ? slots_[source] : 0, used_, across, static_cast<std::uint8_t>(face ^ 1),
        static_cast<std::uint8_t>(quarter_of(leaves_.location(leaf), face))};
    if (!receives) {
      outbox_[leaves_.owner(leaf)].emplace_back(transfer, size);
      return;
    }
    Block& block = level_.block_of_leaf(leaf);
    block.across[face] = across;
    int& entry = block.sources[face][finer_by > 0 ? quarter_of(leaves_.location(source), face) : 0];
    if (!gives) {
      inbox_[leaves_.owner(source)].emplace_back(&entry, size);
    } else if (across == Across::own) {
      entry = slots_[source];
    } else {
      entry = used_;
      used_ += size;
      local_.push_back(transfer);
    }
  }

  template <class Entry, class Settle>
  Shipments place(const Mailbox<Entry>& mailbox, Settle settle) {
    Shipments messages;
    for (const auto& [rank, entries] : mailbox) {
      const int first = used_;
      for (const auto& [entry, size] : entries) {
        settle(entry, used_);
        used_ += size;
      }
      messages.push_back({rank, first, used_ - first});
    }
    return messages;
  }

  MultigridLevel& level_;
  const Neighborhood& leaves_;
  std::span<const int> slots_;
  int faces_;
  int used_ = 0;
  std::vector<FaceTransfer> local_;
  Mailbox<FaceTransfer> outbox_;
  Mailbox<int*> inbox_;
};

void MultigridLevel::connect(const Neighborhood& leaves, std::span<const int> slots, int root_depth,
                             const Index& shape) {
  shape_ = shape;
  Builder(*this, leaves, slots).build(root_depth);
}

void MultigridLevel::make_arrays(const Migration* arrival) {
  made_by_others_ = arrival != nullptr ? arrival->receives : Shipments{};
  made_for_others_ = arrival != nullptr ? arrival->sends : Shipments{};
  slot_count_ = block_count();
  for (Migration::Shipment& shipment : made_for_others_) {
    shipment.first = slot_count_;
    slot_count_ += shipment.count;
  }
  const std::size_t bytes = number_bytes_ * block_cells() * slot_count_;
  right_.reserve(bytes);
  if (const std::size_t padded = bytes + std::size_t{2} * padding_bytes;
      padded > unknown_.capacity()) {
    unknown_.reserve(padded);
    unknown_.zero();
  }
}

std::vector<Parcel> MultigridLevel::parcels(const Shipments& shipments,
                                            const CellField& field) const {
  const std::size_t bytes = number_bytes_ * field.slot_stride;
  std::vector<Parcel> list;
  list.reserve(shipments.size());
  for (const auto& [rank, first, count] : shipments) {
    list.push_back({rank, static_cast<std::byte*>(field.first) + first * bytes, count * bytes});
  }
  return list;
}

void MultigridLevel::start_exchange(const CellField& unknown, Launch<FaceJob> transfer,
                                    Courier& courier) const {
  const CellField store{face_store(), 1};
  transfer({transfers_.data(), shape_, unknown, face_store()}, pack_count_);
  courier.start(parcels(face_sends_, store), parcels(face_receives_, store));
  transfer({transfers_.data() + pack_count_, shape_, unknown, face_store()}, local_count_);
}

void MultigridLevel::gather(const CellField& field, Courier& courier) const {
  courier.start(parcels(made_for_others_, field), parcels(made_by_others_, field));
  courier.finish();
}

void MultigridLevel::return_unknown(Courier& courier) const {
  courier.start(parcels(made_by_others_, unknown()), parcels(made_for_others_, unknown()));
  courier.finish();
}

}  // namespace squall
