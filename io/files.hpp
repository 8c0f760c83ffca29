// Plain files. A failure throws `std::filesystem::filesystem_error`, on the calling rank alone.
#pragma once

#include <fcntl.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "amr/errors.hpp"
#include "amr/exec/communicator.hpp"

namespace squall {

/// An open file or folder.
class Descriptor {
 public:
  /// `flags` are those of `open`.
  explicit Descriptor(std::filesystem::path path, int flags = O_RDONLY);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }
  /// Waits until all that this node has written to it is on the disk.
  void sync() const;
  /// Sets the disk to work on that, without waiting.
  void start_sync() const;

 private:
  std::filesystem::path path_;
  int number_;
};

/// A text file that grows.
class TextFile {
 public:
  enum class Opening { empty, append };

  /// Creates the file if there is none.
  explicit TextFile(const std::filesystem::path& path, Opening opening = Opening::empty);

  /// Adds all of `text` at once, or none of it.
  void append(std::string_view text);
  [[nodiscard]] int descriptor() const { return file_.number(); }

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

/// Ends the name of a file until it is whole.
inline constexpr std::string_view partial_suffix = ".partial";

/// A file that is written under another name, and removed unless it is committed.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path) : path_(std::move(path)) {}
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  [[nodiscard]] std::filesystem::path partial_path() const;
  /// Fails now if the file system can tell that `bytes` will not fit.
  void require_room(std::size_t bytes) const;
  void commit() const;

 private:
  std::filesystem::path path_;
};

/// Readers see either the old file or all of the new one.
void write_whole_file(const std::filesystem::path& path, std::string_view text);

/// Does file work on every rank, and throws any one's failure as an `Error` on all. Collective.
template <class Error = RunError, class Work>
void write_on_each(const Communicator& communicator, Work&& work) {
  std::optional<std::string> failure;
  try {
    work();
  } catch (const std::filesystem::filesystem_error& error) {
    failure = "cannot write " + error.path1().string() + ": " + error.code().message();
  }
  if (const auto message = communicator.first_message(std::move(failure))) throw Error(*message);
}

/// The same for work that the root does alone.
template <class Error = RunError, class Work>
void write_on_root(const Communicator& communicator, Work&& work) {
  write_on_each<Error>(communicator, [&] {
    if (communicator.is_root()) work();
  });
}

}  // namespace squall
