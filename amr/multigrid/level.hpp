#pragma once

#include <span>
#include <vector>

#include "amr/exec/buffer.hpp"
#include "amr/exec/courier.hpp"
#include "amr/mesh/migration.hpp"
#include "amr/mesh/neighborhood.hpp"
#include "amr/multigrid/jobs.hpp"

namespace squall {

/// The whole domain at one coarseness: a forest whose leaves are all blocks of one shape.
class MultigridLevel {
 public:
  struct SideFace {
    Location location;
    int side;
  };

  MultigridLevel(Device& device, Precision precision)
      : device_(&device), number_bytes_(bytes_of(precision)) {}

  /// Leaves keep their cells in `slots`. Their levels count `root_depth` more than the blocks'.
  void connect(const Neighborhood& leaves, std::span<const int> slots, int root_depth,
               const Index& shape);
  /// For the caller to name its parent.
  Block& block_of_leaf(int leaf) { return blocks_[block_of_leaf_[leaf]]; }
  /// Comes after every block has a parent.
  void upload() { device_blocks_.assign(blocks_); }

  /// Makes the arrays of a level that is not the finest. After its own slots come those of the
  /// blocks that this rank restricts to, but sends away.
  void make_arrays(const Migration* arrival);

  [[nodiscard]] const Index& shape() const { return shape_; }
  [[nodiscard]] int block_cells() const { return shape_[0] * shape_[1] * shape_[2]; }
  [[nodiscard]] int block_count() const { return static_cast<int>(blocks_.size()); }
  /// Of a level that is not the finest.
  [[nodiscard]] int slot_count() const { return slot_count_; }
  /// The first blocks, which touch no other rank's.
  [[nodiscard]] int inland_count() const { return inland_count_; }
  [[nodiscard]] const Block* blocks() const { return device_blocks_.data(); }
  /// With the levels of blocks, in the order of their numbers.
  [[nodiscard]] const std::vector<SideFace>& side_faces() const { return side_faces_; }
  [[nodiscard]] void* face_store() const { return face_store_.data(); }
  [[nodiscard]] CellField unknown() const {
    return {unknown_.data() + padding_bytes, block_cells()};
  }
  [[nodiscard]] CellField right() const { return {right_.data(), block_cells()}; }

  /// Fills the face store from `unknown`; that of the blocks past the inland once the courier has
  /// finished. Collective.
  void start_exchange(const CellField& unknown, Launch<FaceJob> transfer, Courier& courier) const;
  /// These two move the blocks that were made on another rank than their own. Collective.
  void gather(const CellField& field, Courier& courier) const;
  void return_unknown(Courier& courier) const;

  /// Prolongation loads a little beyond the ends of an array.
  static constexpr int padding_bytes = 256;

 private:
  class Builder;
  using Shipments = std::vector<Migration::Shipment>;

  [[nodiscard]] std::vector<Parcel> parcels(const Shipments& shipments,
                                            const CellField& field) const;

  Device* device_;
  std::size_t number_bytes_;
  Index shape_{};
  std::vector<Block> blocks_;
  std::vector<int> block_of_leaf_;
  int inland_count_ = 0;
  int slot_count_ = 0;
  std::vector<SideFace> side_faces_;
  int pack_count_ = 0;
  int local_count_ = 0;
  Shipments face_sends_;  // by address
  Shipments face_receives_;
  Shipments made_for_others_;  // by slot
  Shipments made_by_others_;

  Buffer<Block> device_blocks_{*device_};
  Buffer<FaceTransfer> transfers_{*device_};
  Buffer<std::byte> face_store_{*device_};
  Buffer<std::byte> unknown_{*device_};
  Buffer<std::byte> right_{*device_};
};

}  // namespace squall
