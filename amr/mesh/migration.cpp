#include "amr/mesh/migration.hpp"

#include <algorithm>
#include <numeric>

namespace squall {
namespace {

/// Where each rank's leaves start in the global order, and where the last rank's end.
std::vector<std::int64_t> rank_starts(const Communicator& communicator, std::int64_t count) {
  std::vector<std::int64_t> starts(communicator.size() + 1);
  MPI_Allgather(&count, 1, MPI_INT64_T, &starts[1], 1, MPI_INT64_T, communicator.handle());
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

Migration::Migration(const Communicator& communicator, int before, int after)
    : new_numbers(before, -1) {
  const int me = communicator.rank();
  const std::vector<std::int64_t> old_starts = rank_starts(communicator, before);
  const std::vector<std::int64_t> new_starts = rank_starts(communicator, after);
  // The leaves that go from one rank to another, counted from `origin`.
  const auto shipment = [&](int from, int to, std::int64_t origin) {
    const std::int64_t first = std::max(old_starts[from], new_starts[to]);
    const std::int64_t end = std::min(old_starts[from + 1], new_starts[to + 1]);
    if (end <= first) return Shipment{0, 0, 0};
    return Shipment{from == me ? to : from, static_cast<int>(first - origin),
                    static_cast<int>(end - first)};
  };
  for (int rank = 0; rank < communicator.size(); ++rank) {
    if (rank == me) continue;
    if (const Shipment out = shipment(me, rank, old_starts[me]); out.count > 0)
      sends.push_back(out);
    if (const Shipment in = shipment(rank, me, new_starts[me]); in.count > 0)
      receives.push_back(in);
  }
  const Shipment staying = shipment(me, me, old_starts[me]);
  const auto first = new_numbers.begin() + staying.first;
  std::iota(first, first + staying.count, shipment(me, me, new_starts[me]).first);
}

}  // namespace squall
