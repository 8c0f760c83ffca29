#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "amr/exec/communicator.hpp"
#include "amr/exec/side_copier.hpp"

namespace squall {

/// Pinned host memory that the ranks of a node share, with a few slots for each to fill. One GPU
/// copies into a slot and another out of it, so no core touches the data; through MPI one would, at
/// a fraction of the GPUs' speed.
class Outboxes {
 public:
  static constexpr int slots_per_rank = 8;

  /// Collective. Null on a node with one rank, or with too little shared memory that can be pinned.
  /// `copier` must outlive the result.
  static std::unique_ptr<Outboxes> open(const Communicator& communicator, SideCopier& copier,
                                        std::size_t slot_bytes);
  ~Outboxes();
  Outboxes(const Outboxes&) = delete;
  Outboxes& operator=(const Outboxes&) = delete;

  [[nodiscard]] bool reaches(int rank) const;
  [[nodiscard]] std::byte* slot(int rank, int number) const;

  /// One of this rank's own slots, if any is free.
  std::optional<int> take();
  void give_back(int number) { free_.push_back(number); }

 private:
  Outboxes(SideCopier& copier, std::size_t slot_bytes, std::vector<int> ranks);
  bool map(const Communicator& node);
  [[nodiscard]] std::size_t bytes() const { return ranks_.size() * slots_per_rank * slot_bytes_; }

  SideCopier& copier_;
  std::size_t slot_bytes_;
  std::vector<int> ranks_;  ///< of the node, ascending
  std::vector<int> free_;
  std::byte* memory_ = nullptr;
  bool is_pinned_ = false;
};

}  // namespace squall
