#pragma once

#include <type_traits>
#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall {

/// All ranks' items, in the order of the ranks, on the root; nothing on the others. Collective.
template <class T>
std::vector<T> gather_on_root(const std::vector<T>& mine, const Communicator& communicator) {
  static_assert(std::is_trivially_copyable_v<T>);
  const auto count = static_cast<int>(mine.size());
  std::vector<int> counts(communicator.size());
  MPI_Gather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, communicator.handle());
  std::vector<int> starts{0};
  for (const int each : counts) starts.push_back(starts.back() + each);
  std::vector<T> all(starts.back());
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(T), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Gatherv(mine.data(), count, item, all.data(), counts.data(), starts.data(), item, 0,
              communicator.handle());
  MPI_Type_free(&item);
  return all;
}

}  // namespace squall
