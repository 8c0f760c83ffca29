#pragma once

#include <sched.h>

#include <string>
#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall {

/// The ranks of `parent` that share this rank's memory. Collective.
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

/// The cores that this thread may run on.
cpu_set_t allowed_cores();

/// How many cores are in the `cores` of any rank of this node. Collective.
int cores_of_node(const Communicator& communicator, cpu_set_t cores);

/// How many ranks of this node, this one included, name the same thing. Collective.
int sharers_on_node(const Communicator& communicator, const std::string& thing);

/// Every rank's text, in order. Collective.
std::vector<std::string> gather_texts(const Communicator& communicator, std::string mine);

}  // namespace squall
