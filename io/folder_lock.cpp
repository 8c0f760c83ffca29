#include "io/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

namespace squall {
namespace {

bool is_named(const Descriptor& file, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.number(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

// A lock on the folder itself would not be seen from other NFS clients.
FolderLock::FolderLock(const std::filesystem::path& folder) : path_(folder / ".squall.lock") {
  // A holder that leaves removes the file, perhaps just after it was opened here.
  do {
    file_.emplace(path_, O_RDWR | O_CREAT);
    if (flock(file_->number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) file_.reset();
  } while (file_ && !is_named(*file_, path_));
}

FolderLock::~FolderLock() {
  std::error_code ignored;
  if (file_) std::filesystem::remove(path_, ignored);
}

}  // namespace squall
