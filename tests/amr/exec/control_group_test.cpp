#include "amr/exec/control_group.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "tests/support/scratch_folder.hpp"

namespace squall::test {
namespace {

void put(const std::filesystem::path& file, const char* text) {
  create_directories(file.parent_path());
  std::ofstream(file) << text;
}

TEST(ControlGroup, AJobsLimitBindsItsTasksInBothVersions) {
  const ScratchFolder folder;
  const std::filesystem::path root = folder / "root";
  EXPECT_EQ(control_group_limit(root), SIZE_MAX);

  put(root / "sys/fs/cgroup/job/memory.max", "2000\n");
  put(root / "sys/fs/cgroup/job/task/memory.max", "max\n");
  put(root / "proc/self/cgroup", "0::/job/task\n");
  EXPECT_EQ(control_group_limit(root), 2000);

  put(root / "sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "3000\n");
  put(root / "sys/fs/cgroup/memory/slurm/job/task/memory.limit_in_bytes", "9223372036854771712\n");
  put(root / "proc/self/cgroup", "5:cpu,cpuacct:/job\n4:memory:/slurm/job/task\n0::/\n");
  EXPECT_EQ(control_group_limit(root), 3000);
}

}  // namespace
}  // namespace squall::test
