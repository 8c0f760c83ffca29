#pragma once

#include <filesystem>
#include <optional>

#include "io/files.hpp"

namespace squall {

/// Keeps other processes out of a folder, until it is destroyed or its process dies. On a file
/// system without locks it is always held.
class FolderLock {
 public:
  /// Does not wait. Throws `std::filesystem::filesystem_error`.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// If not, another process has it.
  [[nodiscard]] bool is_held() const { return file_.has_value(); }

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> file_;
};

}  // namespace squall
