#pragma once

#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall {

/// Which of a rank's leaves a partition moves. Leaves keep their order.
struct Migration {
  /// Consecutive leaves that go to, or come from, one rank.
  struct Shipment {
    int rank;
    int first;
    int count;
  };

  /// From this rank's counts of leaves before the partition and after it. Collective.
  Migration(const Communicator& communicator, int before, int after);

  std::vector<Shipment> sends;     ///< counted before the partition
  std::vector<Shipment> receives;  ///< counted after it
  /// For each leaf before the partition, its number after it, or -1 if it leaves.
  std::vector<int> new_numbers;
};

}  // namespace squall
