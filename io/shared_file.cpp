#include "io/shared_file.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace squall {

SharedFile::SharedFile(std::filesystem::path path, const Communicator& communicator,
                       std::size_t bytes, hdf5::Structure structure,
                       const std::function<void(hdf5::Group&)>& lay_out)
    : path_(std::move(path)), communicator_(communicator), pending_(path_) {
  together([&] {
    if (!communicator_.is_root()) return;
    pending_.require_room(bytes);
    hdf5::Group file = hdf5::Group::create_file(pending_.partial_path(), structure);
    lay_out(file);
    file.close();
  });
  // MPI too would wait for ever for a rank that cannot open the file.
  together([&] { open_descriptor(); });
  together(
      [&] { file_.emplace(hdf5::Group::open_to_fill(pending_.partial_path(), communicator)); });
}

void SharedFile::open_descriptor() {
  // Opening the folder renews an NFS client's memory of what it holds.
  std::error_code ignored;
  const std::filesystem::directory_iterator folder(absolute(path_).parent_path(), ignored);
  if (!exists(pending_.partial_path())) {
    throw std::runtime_error(fmt::format(
        "rank {} does not see the folder that rank 0 does; use a file system that all nodes share",
        communicator_.rank()));
  }
  descriptor_.emplace(pending_.partial_path(), O_RDWR);
}

void SharedFile::together(const std::function<void()>& work) const {
  std::optional<std::string> failure;
  try {
    work();
  } catch (const std::filesystem::filesystem_error& error) {
    failure = error.code().message();
  } catch (const std::bad_alloc&) {
    failure = "out of memory";
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (const auto message = communicator_.first_message(failure)) {
    throw RunError(fmt::format("cannot write {}: {}", path_.string(), *message));
  }
}

void SharedFile::fill(const std::function<void(const hdf5::Group&)>& write) {
  together([&] { write(*file_); });
}

void SharedFile::commit(Durability durability) {
  together([&] { file_->close(); });
  // Each node has a cache of its own.
  if (durability == Durability::on_disk) together([&] { descriptor_->sync(); });
  together([&] {
    if (!communicator_.is_root()) return;
    pending_.commit();
    if (durability == Durability::on_disk) Descriptor(absolute(path_).parent_path()).sync();
  });
}

}  // namespace squall
