#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "io/checkpoint/format.hpp"
#include "io/hdf5.hpp"

namespace squall {

/// An open checkpoint. Each part is checked as it is read, and damage is an `InputError`.
class Checkpoint final : public SavedState {
 public:
  /// Collective.
  Checkpoint(std::filesystem::path path, const Communicator& communicator);

  [[nodiscard]] const Notes& run_notes() const { return notes_.run; }
  /// On the root alone.
  [[nodiscard]] const std::string& history() const { return history_; }

  [[nodiscard]] const Notes& solver_notes() const override { return notes_.solver; }
  [[nodiscard]] std::size_t leaf_bytes() const override { return values_.columns * value_bytes_; }
  std::vector<Location> read_leaves() override;
  void read_values(std::size_t count, const Receiver& receive) override;

 private:
  void open();
  [[nodiscard]] std::string read_text(const std::string& name, CheckedPart part) const;
  template <class Real>
  std::int64_t read_batches(std::int64_t first, std::size_t count, const Receiver& receive) const;
  void require_checksum(const std::string& name, CheckedPart part, std::int64_t found) const;
  /// Throws a failure on any rank as an `InputError` on all.
  template <class Work>
  void together(Work&& work) const;

  std::filesystem::path path_;
  Communicator communicator_;
  std::optional<hdf5::Group> file_;
  std::array<std::int64_t, part_count> checksums_{};
  CheckpointNotes notes_;
  std::string history_;
  hdf5::Shape values_;
  std::size_t value_bytes_ = 0;
};

}  // namespace squall
