#include "io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace squall {
namespace {

void require(bool succeeded, const std::filesystem::path& path) {
  if (succeeded) return;
  throw std::filesystem::filesystem_error("cannot write", path, {errno, std::generic_category()});
}

}  // namespace

TextFile::TextFile(std::filesystem::path path, Opening opening)
    : path_(std::move(path)),
      stream_(std::fopen(path_.c_str(), opening == Opening::append ? "a" : "w"), std::fclose) {
  require(stream_ != nullptr, path_);
}

void TextFile::append(std::string_view text) {
  require(std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size(), path_);
}

void TextFile::flush() { require(std::fflush(stream_.get()) == 0, path_); }

Descriptor::Descriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)), number_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  require(number_ >= 0, path_);
}

Descriptor::~Descriptor() { close(number_); }

// Some file systems cannot sync a folder.
void Descriptor::sync() const { require(fsync(number_) == 0 || errno == EINVAL, path_); }

void Descriptor::start_sync() const { sync_file_range(number_, 0, 0, SYNC_FILE_RANGE_WRITE); }

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(partial_path(), ignored);
}

std::filesystem::path PendingFile::partial_path() const {
  return std::filesystem::path(path_).concat(partial_suffix);
}

void PendingFile::require_room(std::size_t bytes) const {
  const TextFile trial(partial_path());
  const int status = fallocate(trial.descriptor(), 0, 0, static_cast<off_t>(bytes));
  require(status == 0 || (errno != ENOSPC && errno != EDQUOT && errno != EFBIG), path_);
  // Some file systems write a file out on closing if it was emptied on opening.
  std::filesystem::remove(partial_path());
}

void PendingFile::commit() const { std::filesystem::rename(partial_path(), path_); }

void write_whole_file(const std::filesystem::path& path, std::string_view text) {
  const PendingFile pending(path);
  TextFile file(pending.partial_path());
  file.append(text);
  file.flush();
  pending.commit();
}

}  // namespace squall
