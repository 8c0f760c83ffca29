#include "amr/exec/communicator.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

namespace squall {
namespace {

class NodeCommunicator {
 public:
  explicit NodeCommunicator(MPI_Comm parent) {
    MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &handle_);
  }
  ~NodeCommunicator() { MPI_Comm_free(&handle_); }
  NodeCommunicator(const NodeCommunicator&) = delete;
  NodeCommunicator& operator=(const NodeCommunicator&) = delete;

  [[nodiscard]] Communicator view() const { return Communicator(handle_); }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

// Launchers often bind ranks to a whole socket, or not at all; OpenMP would then start a thread
// per core in every rank.
int fair_thread_count() {
  const NodeCommunicator node(MPI_COMM_WORLD);
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node.view().handle());
  return std::clamp(CPU_COUNT(&cores) / node.view().size(), 1, omp_get_num_procs());
}

}  // namespace

MpiSession::MpiSession() {
  // A run without a launcher needs no daemon, which is slow to start.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const int threads = fair_thread_count();
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(threads);
}

MpiSession::~MpiSession() { MPI_Finalize(); }

Communicator::Communicator(MPI_Comm handle) : handle_(handle) {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

std::int64_t Communicator::sum_below(std::int64_t value) const {
  std::int64_t inclusive = 0;
  MPI_Scan(&value, &inclusive, 1, MPI_INT64_T, MPI_SUM, handle_);
  return inclusive - value;
}

void Communicator::broadcast(std::string& text, int from) const {
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, from, handle_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, from, handle_);
}

std::optional<std::string> Communicator::first_message(std::optional<std::string> mine) const {
  const int speaker = min(mine ? rank_ : size_);
  if (speaker == size_) return std::nullopt;
  std::string text = std::move(mine).value_or("");
  broadcast(text, speaker);
  return text;
}

Communicator::Place Communicator::place_on_node() const {
  const NodeCommunicator node(handle_);
  return {node.view().rank(), node.view().size()};
}

}  // namespace squall
