#include "amr/exec/control_group.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace squall {
namespace {

namespace fs = std::filesystem;

std::size_t least_limit(const fs::path& hierarchy, fs::path group, const char* name) {
  std::size_t limit = SIZE_MAX;
  for (group = group.relative_path();; group = group.parent_path()) {
    std::ifstream file(hierarchy / group / name);
    if (std::size_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
    if (group.empty()) return limit;
  }
}

}  // namespace

std::size_t control_group_limit(const fs::path& root) {
  const fs::path groups = root / "sys/fs/cgroup";
  std::size_t limit = SIZE_MAX;
  std::ifstream list(root / "proc/self/cgroup");
  // Lines are "number:controllers:group". Version 2 names no controller; many clusters run 1.
  for (std::string number, controllers, group; std::getline(list, number, ':') &&
                                               std::getline(list, controllers, ':') &&
                                               std::getline(list, group);) {
    if (controllers.empty()) {
      limit = std::min(limit, least_limit(groups, group, "memory.max"));
    } else if (controllers == "memory") {
      limit = std::min(limit, least_limit(groups / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace squall
