#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "io/files.hpp"
#include "io/hdf5.hpp"

namespace squall {

/// An HDF5 file that all ranks fill, and that takes its name only when it is whole. Every call is
/// collective, and one rank's failure is thrown on all as a `RunError`.
///
/// The root writes the structure alone, beforehand. Parallel HDF5 would share that work out, and
/// wait for ever if one rank failed at it.
class SharedFile {
 public:
  /// `bytes` is at least the file's size. `lay_out` runs on the root, and creates every group,
  /// attribute and dataset.
  SharedFile(std::filesystem::path path, const Communicator& communicator, std::size_t bytes,
             hdf5::Structure structure, const std::function<void(hdf5::Group&)>& lay_out);

  /// Has each rank write its own rows, at its own pace: `write` may make no collective call.
  void fill(const std::function<void(const hdf5::Group&)>& write);
  /// Sets the disk to work on what this rank has written. Not collective.
  void start_sync() const { descriptor_->start_sync(); }

  enum class Durability { cached, on_disk };
  void commit(Durability durability);

 private:
  void together(const std::function<void()>& work) const;
  void open_descriptor();

  std::filesystem::path path_;
  Communicator communicator_;
  PendingFile pending_;
  std::optional<Descriptor> descriptor_;
  std::optional<hdf5::Group> file_;
};

}  // namespace squall
