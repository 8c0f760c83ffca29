#pragma once

#include <span>
#include <vector>

#include "amr/exec/buffer.hpp"
#include "amr/grid.hpp"
#include "amr/mesh/migration.hpp"

namespace squall {

/// Carries the current state to a new mesh. Patches that neither change nor leave stay in their
/// slots.
class Remap {
 public:
  /// `adapted` are the grid's leaves after refining and merging, and `final_count` is how many this
  /// rank has once those are partitioned. Collective.
  Remap(const Grid& grid, std::span<const Location> adapted, int final_count);

  [[nodiscard]] const std::vector<int>& final_slots() const { return final_slots_; }
  /// The pools must hold this many during the move.
  [[nodiscard]] int slots_needed() const { return slots_needed_; }

  /// Collective. The grid still has its old layout, with halos filled for `mesh`.
  void apply(Grid& grid, const MeshView& mesh, Buffer<Transfer>& scratch) const;

 private:
  using Shipment = Migration::Shipment;

  std::vector<int> plan_adaption(const Grid& grid, std::span<const Location> adapted);
  void plan_migration(const Grid& grid, const std::vector<int>& slots, int final_count);

  std::vector<Transfer> adaptions_;
  std::vector<Transfer> departures_;
  std::vector<Transfer> arrivals_;
  std::vector<Shipment> sends_;
  std::vector<Shipment> receives_;
  std::vector<int> final_slots_;
  int slots_needed_ = 0;
};

}  // namespace squall
