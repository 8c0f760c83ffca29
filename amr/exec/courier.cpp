#include "amr/exec/courier.hpp"

#include <algorithm>

#include "amr/exec/back_ends.hpp"

namespace squall {
namespace {

constexpr int first_tag = 1001;  // clear of p4est's

Traffic sent;

}  // namespace

Traffic traffic_sent() { return sent; }

Courier::Courier(Device& device, const Communicator& communicator)
    : Courier(device, communicator, choose_route(device, communicator),
              device.is_gpu() ? open_gpu_copier() : nullptr) {}

Courier::Courier(Device& device, const Communicator& communicator, Route route,
                 std::unique_ptr<SideCopier> copier)
    : device_(device), communicator_(communicator), route_(route), copier_(std::move(copier)) {}

void Courier::start(std::span<const Parcel> sends, std::span<const Parcel> receives) {
  staging_bytes_ = 0;
  add(receives, /*are_leaving=*/false);
  add(sends, /*are_leaving=*/true);
  if (shipments_.empty()) return;
  for (const Parcel& parcel : sends) sent.bytes += static_cast<std::int64_t>(parcel.bytes);
  sent.messages += std::ssize(sends);
  if (route_ == Route::staged) staging_ = copier_->host_memory(staging_bytes_);
  if (copier_) copier_->mark();
  advance();
}

void Courier::finish() {
  if (shipments_.empty()) return;
  const PhaseScope phase(device_, Phase::waiting);
  while (!advance()) {
  }
  shipments_.clear();
}

void Courier::add(std::span<const Parcel> parcels, bool are_leaving) {
  // Pieces of two parcels for one rank may overtake each other, so each parcel has its own tag.
  for (const Parcel& parcel : parcels) {
    const int earlier = parcels_by_rank_[parcel.rank]++;
    const int first_ticket = static_cast<int>(shipments_.size()) * pieces_in_flight;
    shipments_.push_back({parcel, are_leaving, first_tag + earlier, first_ticket, staging_bytes_});
    staging_bytes_ += std::min(parcel.bytes, pieces_in_flight * piece_bytes);
  }
  for (const Parcel& parcel : parcels) parcels_by_rank_[parcel.rank] = 0;
}

bool Courier::advance() {
  if (shipments_.empty()) return true;
  // MPI knows nothing of kernels. Receives wait too: an earlier kernel may still read their memory.
  if (route_ == Route::direct && copier_ && !copier_->has_reached_mark()) return false;
  bool is_delivered = true;
  for (Shipment& shipment : shipments_) is_delivered = advance(shipment) && is_delivered;
  return is_delivered;
}

bool Courier::advance(Shipment& shipment) {
  const auto pieces = static_cast<int>((shipment.parcel.bytes + piece_bytes - 1) / piece_bytes);
  const Leg first = shipment.is_leaving ? Leg::copy : Leg::message;
  const Leg second = shipment.is_leaving ? Leg::message : Leg::copy;
  while (shipment.done < shipment.halfway && has_ended(shipment, second, shipment.done)) {
    ++shipment.done;
  }
  while (shipment.begun < std::min(pieces, shipment.done + pieces_in_flight)) {
    begin(shipment, first, shipment.begun++);
  }
  while (shipment.halfway < shipment.begun && has_ended(shipment, first, shipment.halfway)) {
    begin(shipment, second, shipment.halfway++);
  }
  return shipment.done == pieces;
}

void Courier::begin(Shipment& shipment, Leg leg, int piece) {
  const Parcel& parcel = shipment.parcel;
  const int slot = piece % pieces_in_flight;
  const std::size_t bytes = std::min(piece_bytes, parcel.bytes - piece * piece_bytes);
  std::byte* on_device = parcel.data + piece * piece_bytes;
  std::byte* for_mpi =
      route_ == Route::staged ? staging_ + shipment.staging_offset + slot * piece_bytes : on_device;
  if (leg == Leg::message && shipment.is_leaving) {
    MPI_Isend(for_mpi, static_cast<int>(bytes), MPI_BYTE, parcel.rank, shipment.tag,
              communicator_.handle(), &shipment.requests[slot]);
  } else if (leg == Leg::message) {
    MPI_Irecv(for_mpi, static_cast<int>(bytes), MPI_BYTE, parcel.rank, shipment.tag,
              communicator_.handle(), &shipment.requests[slot]);
  } else if (route_ == Route::staged && shipment.is_leaving) {
    copier_->download(shipment.first_ticket + slot, for_mpi, on_device, bytes);
  } else if (route_ == Route::staged) {
    copier_->upload(shipment.first_ticket + slot, on_device, for_mpi, bytes);
  }
}

bool Courier::has_ended(Shipment& shipment, Leg leg, int piece) {
  const int slot = piece % pieces_in_flight;
  if (leg == Leg::copy) {
    return route_ == Route::direct || copier_->is_done(shipment.first_ticket + slot);
  }
  int is_complete = 0;
  MPI_Test(&shipment.requests[slot], &is_complete, MPI_STATUS_IGNORE);
  return is_complete != 0;
}

}  // namespace squall
