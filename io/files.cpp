#include "io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

namespace squall {
namespace {

void require(bool succeeded, const std::filesystem::path& path) {
  if (succeeded) return;
  throw std::filesystem::filesystem_error("cannot write", path, {errno, std::generic_category()});
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path, Opening opening)
    : path_(path),
      file_(path, O_WRONLY | O_CREAT | O_APPEND | (opening == Opening::empty ? O_TRUNC : 0)) {}

void TextFile::append(std::string_view text) {
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t written = write(descriptor(), &text[done], text.size() - done);
    if (written < 0) {
      const std::error_code cause(errno, std::generic_category());
      // Half a row would read as a whole one, with a wrong last number.
      std::ignore =
          ftruncate(descriptor(), lseek(descriptor(), 0, SEEK_END) - static_cast<off_t>(done));
      throw std::filesystem::filesystem_error("cannot write", path_, cause);
    }
    done += written;
  }
}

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
  try {
    TextFile(pending.partial_path()).append(text);
  } catch (const std::filesystem::filesystem_error& error) {
    throw std::filesystem::filesystem_error("cannot write", path, error.code());
  }
  pending.commit();
}

}  // namespace squall
