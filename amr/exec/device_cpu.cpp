#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <new>

#include "amr/exec/back_ends.hpp"
#include "amr/exec/control_group.hpp"

namespace squall {
namespace {

/// What follows "key:" in one of Linux's status files; empty if it is not there.
std::string system_value(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t start = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.starts_with(key) && start != std::string::npos) return line.substr(start);
  }
  return {};
}

std::size_t memory_share(int ranks) {
  const std::size_t node = std::stoull(system_value("/proc/meminfo", "MemAvailable")) * 1024;
  rlimit process{};
  getrlimit(RLIMIT_AS, &process);
  const std::size_t mapped = std::stoull(system_value("/proc/self/status", "VmSize")) * 1024;
  return std::min(std::min(node, control_group_limit()) / ranks,
                  process.rlim_cur - std::min<std::size_t>(mapped, process.rlim_cur));
}

class CpuDevice final : public Device {
 public:
  // A tenth is left for the forest, MPI and output buffers.
  explicit CpuDevice(Communicator::Place place) { set_capacity(memory_share(place.size) / 10 * 9); }

  [[nodiscard]] bool is_gpu() const override { return false; }
  [[nodiscard]] std::string name() const override {
    return system_value("/proc/cpuinfo", "model name");
  }

  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) std::memset(memory, 0, bytes);
  }
  void finish() override {}

 private:
  using Clock = std::chrono::steady_clock;

  void* acquire(std::size_t bytes) override {
    // A patch reads from 27 others, which on small pages is more than the TLB holds.
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes >= huge_page ? huge_page : 64, bytes) != 0) {
      throw std::bad_alloc();
    }
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }
  void give_back(void* memory) override { std::free(memory); }

  void stamp(Phase phase) override {
    const Clock::time_point now = Clock::now();
    charge(phase, std::chrono::duration<double>(now - last_stamp_).count());
    last_stamp_ = now;
  }

  Clock::time_point last_stamp_ = Clock::now();
};

}  // namespace

std::unique_ptr<Device> open_cpu(Communicator::Place place) {
  return std::make_unique<CpuDevice>(place);
}

}  // namespace squall
