#include "amr/exec/node.hpp"

#include <algorithm>

namespace squall {

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

int cores_of_node(const Communicator& communicator, cpu_set_t cores) {
  const NodeCommunicator node(communicator.handle());
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node.view().handle());
  return CPU_COUNT(&cores);
}

int sharers_on_node(const Communicator& communicator, const std::string& thing) {
  const NodeCommunicator node(communicator.handle());
  return static_cast<int>(std::ranges::count(gather_texts(node.view(), thing), thing));
}

std::vector<std::string> gather_texts(const Communicator& communicator, std::string mine) {
  const int width = communicator.max(static_cast<int>(mine.size())) + 1;
  mine.resize(width);
  std::string all(mine.size() * communicator.size(), '\0');
  MPI_Allgather(mine.data(), width, MPI_CHAR, all.data(), width, MPI_CHAR, communicator.handle());
  std::vector<std::string> texts;
  for (std::size_t start = 0; start < all.size(); start += width) texts.emplace_back(&all[start]);
  return texts;
}

}  // namespace squall
