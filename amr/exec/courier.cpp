#include "amr/exec/courier.hpp"

#include <algorithm>

#include "amr/exec/back_ends.hpp"

namespace squall {
namespace {

constexpr int first_tag = 1001;  // clear of p4est's
constexpr int answer_tag_offset = 1;
constexpr int tags_per_parcel = 2;

Traffic sent;

}  // namespace

Traffic traffic_sent() { return sent; }

Courier::Courier(Device& device, const Communicator& communicator)
    : Courier(device, communicator, choose_route(device, communicator),
              device.is_gpu() ? open_gpu_copier() : nullptr) {}

Courier::Courier(Device& device, const Communicator& communicator, Route route,
                 std::unique_ptr<SideCopier> copier)
    : device_(device), communicator_(communicator), route_(route), copier_(std::move(copier)) {
  if (route_ == Route::staged) outboxes_ = Outboxes::open(communicator_, *copier_, piece_bytes);
}

void Courier::start(std::span<const Parcel> sends, std::span<const Parcel> receives) {
  parcels_.clear();
  staging_bytes_ = 0;
  add(receives, /*are_leaving=*/false);
  add(sends, /*are_leaving=*/true);
  for (const Parcel& parcel : sends) sent.bytes += static_cast<std::int64_t>(parcel.bytes);
  sent.messages += std::ssize(sends);
  if (shipments_.empty()) return;
  requests_.resize(parcels_.size() * pieces_in_flight);
  if (route_ == Route::staged) staging_ = copier_->host_memory(staging_bytes_);
  if (copier_) copier_->mark();
  advance();
}

void Courier::finish() {
  if (advance()) return;
  const PhaseScope phase(device_, Phase::waiting);
  while (!advance()) {
  }
}

void Courier::add(std::span<const Parcel> parcels, bool are_leaving) {
  const auto joins_last = [&](const Parcel& parcel) {
    if (shipments_.empty()) return false;
    const Shipment& last = shipments_.back();
    return last.is_leaving == are_leaving && last.data + last.bytes == parcel.data &&
           last.bytes + parcel.bytes <= bundle_bytes;
  };
  for (const Parcel& parcel : parcels) {
    if (parcel.bytes == 0) continue;
    // Both ends find the same, and neither bundles such a parcel.
    const bool uses_outbox =
        parcel.bytes > bundle_bytes && outboxes_ && outboxes_->reaches(parcel.rank);
    if (!joins_last(parcel)) {
      shipments_.push_back({parcel.data, 0, static_cast<int>(parcels_.size()), 0, are_leaving,
                            uses_outbox, staging_bytes_});
    }
    shipments_.back().bytes += parcel.bytes;
    ++shipments_.back().parcel_count;
    // Pieces of two parcels for one rank may overtake each other, so each parcel has its own tag.
    parcels_.push_back({parcel, first_tag + tags_per_parcel * parcels_by_rank_[parcel.rank]++});
    if (!uses_outbox) staging_bytes_ += std::min(parcel.bytes, pieces_in_flight * piece_bytes);
  }
  for (const Parcel& parcel : parcels) parcels_by_rank_[parcel.rank] = 0;
}

bool Courier::advance() {
  if (shipments_.empty()) return true;
  // MPI knows nothing of kernels. Receives wait too: an earlier kernel may still read their memory.
  if (route_ == Route::direct && copier_ && !copier_->has_reached_mark()) return false;
  bool is_delivered = true;
  for (Shipment& shipment : shipments_) is_delivered = advance(shipment) && is_delivered;
  if (is_delivered) shipments_.clear();
  return is_delivered;
}

bool Courier::advance(Shipment& shipment) {
  const auto pieces = static_cast<int>((shipment.bytes + piece_bytes - 1) / piece_bytes);
  const Leg first = shipment.is_leaving ? Leg::copy : Leg::message;
  const Leg second = shipment.is_leaving ? Leg::message : Leg::copy;
  while (shipment.done < shipment.halfway && has_ended(shipment, second, shipment.done)) {
    if (shipment.uses_outbox) free_slot(shipment, shipment.done);
    ++shipment.done;
  }
  while (shipment.begun < std::min(pieces, shipment.done + pieces_in_flight) &&
         find_room(shipment)) {
    begin(shipment, first, shipment.begun++);
  }
  while (shipment.halfway < shipment.begun && has_ended(shipment, first, shipment.halfway)) {
    begin(shipment, second, shipment.halfway++);
  }
  return shipment.done == pieces;
}

// A receiver needs no slot to empty one, so a sender that waits for one cannot be stuck.
bool Courier::find_room(Shipment& shipment) {
  if (!shipment.uses_outbox || !shipment.is_leaving) return true;
  const std::optional<int> slot = outboxes_->take();
  if (slot) shipment.slots[shipment.begun % pieces_in_flight] = *slot;
  return slot.has_value();
}

std::byte* Courier::place_of(const Shipment& shipment, int piece) const {
  if (route_ == Route::direct) return shipment.data + piece * piece_bytes;
  const int turn = piece % pieces_in_flight;
  if (!shipment.uses_outbox) return staging_ + shipment.staging_offset + turn * piece_bytes;
  const int sender =
      shipment.is_leaving ? communicator_.rank() : parcels_[shipment.first_parcel].rank;
  return outboxes_->slot(sender, shipment.slots[turn]);
}

void Courier::begin(Shipment& shipment, Leg leg, int piece) {
  if (leg == Leg::message)
    return shipment.uses_outbox ? post_slot(shipment, piece) : post(shipment, piece);
  if (route_ == Route::direct) return;
  const std::size_t bytes = std::min(piece_bytes, shipment.bytes - piece * piece_bytes);
  std::byte* on_device = shipment.data + piece * piece_bytes;
  if (shipment.is_leaving) {
    copier_->download(shipment.ticket(piece), place_of(shipment, piece), on_device, bytes);
  } else {
    copier_->upload(shipment.ticket(piece), on_device, place_of(shipment, piece), bytes);
  }
}

void Courier::post_slot(Shipment& shipment, int piece) {
  const TaggedParcel& parcel = parcels_[shipment.first_parcel];
  int* slot = &shipment.slots[piece % pieces_in_flight];
  MPI_Request* request = &requests_[shipment.ticket(piece)];
  if (shipment.is_leaving) {
    // The answer shows that the number has arrived.
    MPI_Isend(slot, 1, MPI_INT, parcel.rank, parcel.tag, communicator_.handle(), request);
    MPI_Request_free(request);
    MPI_Irecv(nullptr, 0, MPI_INT, parcel.rank, parcel.tag + answer_tag_offset,
              communicator_.handle(), request);
  } else {
    MPI_Irecv(slot, 1, MPI_INT, parcel.rank, parcel.tag, communicator_.handle(), request);
  }
}

void Courier::free_slot(const Shipment& shipment, int piece) {
  if (shipment.is_leaving) return outboxes_->give_back(shipment.slots[piece % pieces_in_flight]);
  // The sender already waits for this.
  const TaggedParcel& parcel = parcels_[shipment.first_parcel];
  MPI_Send(nullptr, 0, MPI_INT, parcel.rank, parcel.tag + answer_tag_offset,
           communicator_.handle());
}

void Courier::post(const Shipment& shipment, int piece) {
  std::byte* for_mpi = place_of(shipment, piece);
  MPI_Request* request = &requests_[shipment.ticket(piece)];
  for (const TaggedParcel& parcel :
       std::span(parcels_).subspan(shipment.first_parcel, shipment.parcel_count)) {
    const auto bytes = static_cast<int>(std::min(piece_bytes, parcel.bytes - piece * piece_bytes));
    if (shipment.is_leaving) {
      MPI_Isend(for_mpi, bytes, MPI_BYTE, parcel.rank, parcel.tag, communicator_.handle(),
                request++);
    } else {
      MPI_Irecv(for_mpi, bytes, MPI_BYTE, parcel.rank, parcel.tag, communicator_.handle(),
                request++);
    }
    for_mpi += bytes;
  }
}

bool Courier::has_ended(const Shipment& shipment, Leg leg, int piece) {
  if (leg == Leg::copy) return route_ == Route::direct || copier_->is_done(shipment.ticket(piece));
  int is_complete = 0;
  MPI_Testall(shipment.parcel_count, &requests_[shipment.ticket(piece)], &is_complete,
              MPI_STATUSES_IGNORE);
  return is_complete != 0;
}

}  // namespace squall
