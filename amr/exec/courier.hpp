#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "amr/exec/communicator.hpp"
#include "amr/exec/device.hpp"

namespace squall {

/// Device memory to send to a rank, or to fill from it.
struct Parcel {
  int rank;
  std::byte* data;
  std::size_t bytes;
};

/// Carries parcels between the devices of different ranks, one batch at a time. Each side lists
/// the parcels between a pair of ranks in the same order.
class Courier {
 public:
  Courier(Device& device, const Communicator& communicator)
      : device_(device), communicator_(communicator) {}

  void start(std::span<const Parcel> sends, std::vector<Parcel> receives);
  void finish();

 private:
  Device& device_;
  Communicator communicator_;
  std::vector<Parcel> receives_;
  std::vector<MPI_Request> requests_;
  std::vector<std::byte> staging_;  // a GPU's parcels pass through the host: receives, then sends
};

}  // namespace squall
