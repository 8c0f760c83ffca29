#include "amr/exec/courier.hpp"

#include <algorithm>

namespace squall {
namespace {

constexpr int parcel_tag = 1001;  // clear of p4est's

/// MPI counts in `int`, so a large parcel goes in pieces.
template <class Post>
void post_pieces(std::byte* data, std::size_t bytes, Post post) {
  constexpr std::size_t piece = std::size_t{1} << 30;
  for (std::size_t done = 0; done < bytes; done += piece) {
    post(data + done, static_cast<int>(std::min(piece, bytes - done)));
  }
}

}  // namespace

void Courier::start(std::span<const Parcel> sends, std::vector<Parcel> receives) {
  receives_ = std::move(receives);
  const bool staged = device_.is_gpu();
  std::size_t total = 0;
  for (const Parcel& parcel : receives_) total += parcel.bytes;
  for (const Parcel& parcel : sends) total += parcel.bytes;
  if (staged && staging_.size() < total) staging_.resize(total);

  std::size_t used = 0;
  const auto on_host = [&](const Parcel& parcel) {
    used += parcel.bytes;
    return staged ? staging_.data() + used - parcel.bytes : parcel.data;
  };
  for (const Parcel& parcel : receives_) {
    post_pieces(on_host(parcel), parcel.bytes, [&](std::byte* data, int bytes) {
      MPI_Irecv(data, bytes, MPI_BYTE, parcel.rank, parcel_tag, communicator_.handle(),
                &requests_.emplace_back());
    });
  }
  for (const Parcel& parcel : sends) {
    std::byte* host = on_host(parcel);
    if (staged) device_.download(host, parcel.data, parcel.bytes);
    post_pieces(host, parcel.bytes, [&](std::byte* data, int bytes) {
      MPI_Isend(data, bytes, MPI_BYTE, parcel.rank, parcel_tag, communicator_.handle(),
                &requests_.emplace_back());
    });
  }
}

void Courier::finish() {
  if (requests_.empty()) return;
  {
    const PhaseScope phase(device_, Phase::waiting);
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
  requests_.clear();
  if (!device_.is_gpu()) return;
  const std::byte* host = staging_.data();
  for (const Parcel& parcel : receives_) {
    device_.upload(parcel.data, host, parcel.bytes);
    host += parcel.bytes;
  }
}

}  // namespace squall
