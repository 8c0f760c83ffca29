#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

#include "amr/exec/communicator.hpp"

namespace squall::test {

/// An empty folder that all ranks share. Making and destroying one are collective.
class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "squall-test-XXXXXX") {
    if (world_.is_root() && mkdtemp(path_.data()) == nullptr) std::abort();
    world_.broadcast(path_);
  }
  ~ScratchFolder() {
    MPI_Barrier(world_.handle());
    if (world_.is_root()) std::filesystem::remove_all(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] std::filesystem::path path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path() / name; }

  [[nodiscard]] std::string text(const std::string& name) const {
    std::ifstream file(path() / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      found.insert(entry.path().filename());
    }
    return found;
  }

 private:
  Communicator world_;
  std::string path_;
};

}  // namespace squall::test
