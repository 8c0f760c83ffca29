#include "amr/exec/communicator.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "amr/exec/node.hpp"

namespace squall {
namespace {

// Launchers often bind ranks to a whole socket, or not at all; OpenMP would then start a thread
// per core in every rank.
int fair_thread_count() {
  const Communicator world;
  const int cores = cores_of_node(world, allowed_cores());
  return std::clamp(cores / world.place_on_node().size, 1, omp_get_num_procs());
}

}  // namespace

MpiSession::MpiSession() {
  // A run without a launcher needs no daemon, which is slow to start.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Such runs would share one session folder, and one that ends could remove it under another.
  constexpr const char* session = "OMPI_MCA_orte_top_session_dir";
  const bool is_alone = std::getenv("PMIX_RANK") == nullptr && std::getenv(session) == nullptr;
  const char* temporary = std::getenv("TMPDIR");
  const std::string folder = std::string(temporary != nullptr ? temporary : "/tmp") +
                             "/squall-mpi." + std::to_string(getpid());
  if (is_alone) setenv(session, folder.c_str(), 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (is_alone) unsetenv(session);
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
