#include "amr/exec/outboxes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <string>

#include "amr/exec/node.hpp"

namespace squall {
namespace {

/// An empty file in memory that every rank of `node` has open, and that has no name left; or -1.
/// MPI's shared windows would do, but freeing one hangs a rank that leaves alone with an error.
int open_together(const Communicator& node) {
  std::string name = "/squall." + std::to_string(std::random_device()());
  int file = node.is_root() ? shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600) : -1;
  if (!node.any(file >= 0)) return -1;
  node.broadcast(name);
  if (!node.is_root()) file = shm_open(name.c_str(), O_RDWR, 0);
  MPI_Barrier(node.handle());
  if (node.is_root()) shm_unlink(name.c_str());
  return file;
}

}  // namespace

std::unique_ptr<Outboxes> Outboxes::open(const Communicator& communicator, SideCopier& copier,
                                         std::size_t slot_bytes) {
  const NodeCommunicator owner(communicator.handle());
  const Communicator node = owner.view();
  if (node.size() == 1) return nullptr;
  std::vector<int> ranks(node.size());
  ranks[node.rank()] = communicator.rank();
  node.reduce(std::span(ranks), MPI_SUM);
  std::unique_ptr<Outboxes> outboxes(new Outboxes(copier, slot_bytes, std::move(ranks)));
  return outboxes->map(node) ? std::move(outboxes) : nullptr;
}

Outboxes::Outboxes(SideCopier& copier, std::size_t slot_bytes, std::vector<int> ranks)
    : copier_(copier), slot_bytes_(slot_bytes), ranks_(std::move(ranks)), free_(slots_per_rank) {
  std::iota(free_.begin(), free_.end(), 0);
}

bool Outboxes::map(const Communicator& node) {
  const int file = open_together(node);
  // Each rank takes its own pages, so they lie near it, and a lack shows now and not as a crash.
  const auto share = static_cast<off_t>(slots_per_rank * slot_bytes_);
  const bool has_room = !node.any(posix_fallocate(file, node.rank() * share, share) != 0);
  void* memory =
      has_room ? mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  if (memory != MAP_FAILED) {
    memory_ = static_cast<std::byte*>(memory);
    is_pinned_ = copier_.pin(memory_, bytes());
  }
  return !node.any(!is_pinned_);
}

Outboxes::~Outboxes() {
  if (is_pinned_) copier_.unpin(memory_);
  if (memory_ != nullptr) munmap(memory_, bytes());
}

bool Outboxes::reaches(int rank) const { return std::ranges::binary_search(ranks_, rank); }

std::byte* Outboxes::slot(int rank, int number) const {
  const auto place = std::ranges::lower_bound(ranks_, rank) - ranks_.begin();
  return memory_ + (place * slots_per_rank + number) * slot_bytes_;
}

std::optional<int> Outboxes::take() {
  if (free_.empty()) return std::nullopt;
  const int number = free_.back();
  free_.pop_back();
  return number;
}

}  // namespace squall
