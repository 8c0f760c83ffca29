#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "amr/exec/communicator.hpp"
#include "amr/exec/device.hpp"
#include "amr/exec/outboxes.hpp"
#include "amr/exec/route.hpp"
#include "amr/exec/side_copier.hpp"

namespace squall {

/// Device memory to send to a rank, or to fill from it.
struct Parcel {
  int rank;
  std::byte* data;
  std::size_t bytes;
};

struct Traffic {
  std::int64_t messages = 0;  ///< parcels, in however many pieces
  std::int64_t bytes = 0;
};

/// What all the couriers of this rank have sent.
Traffic traffic_sent();

/// Carries parcels between the devices of different ranks, one batch at a time. Each side lists
/// the parcels between a pair of ranks in the same order.
class Courier {
 public:
  /// A parcel goes in pieces, a few at a time, which bounds the host memory that it needs.
  static constexpr std::size_t piece_bytes = std::size_t{2} << 20;
  static constexpr int pieces_in_flight = 4;
  /// Small parcels that follow each other in memory share one copy to or from the host, up to this
  /// size. Starting a copy costs as much as moving 100 kB.
  static constexpr std::size_t bundle_bytes = std::size_t{512} << 10;

  /// Collective.
  Courier(Device& device, const Communicator& communicator);
  /// Collective. Only a device whose kernels end before their launch returns can do without
  /// `copier`.
  Courier(Device& device, const Communicator& communicator, Route route,
          std::unique_ptr<SideCopier> copier);

  /// Returns at once. The parcels move after what has been launched so far, and beside what is
  /// launched before `finish`, which must neither write a parcel nor read one that is arriving.
  void start(std::span<const Parcel> sends, std::span<const Parcel> receives);
  /// Does what can be done without waiting, and returns whether all is delivered. Parcels may move
  /// only during calls, so a host that works on between `start` and `finish` calls this at times.
  bool advance();
  /// Waits for the parcels, but for no kernel launched since `start`.
  void finish();

  /// Whether large parcels for this node pass through `Outboxes`.
  [[nodiscard]] bool has_outboxes() const { return outboxes_ != nullptr; }

 private:
  struct TaggedParcel : Parcel {
    int tag;
  };
  /// A parcel on its way, or a bundle of them in one piece. Pieces take two legs, in order: one
  /// that leaves is downloaded and then sent, and one that arrives is received and then uploaded.
  /// The direct route skips the copies. Through an outbox, the message is only the number of a
  /// slot, and is answered when that is free again. Other shipments have staging of their own.
  struct Shipment {
    std::byte* data;
    std::size_t bytes;
    int first_parcel;
    int parcel_count;
    bool is_leaving;
    bool uses_outbox;
    std::size_t staging_offset;
    std::array<int, pieces_in_flight> slots{};
    int begun = 0;
    int halfway = 0;
    int done = 0;

    /// A piece's ticket for its copy, and its first request.
    [[nodiscard]] int ticket(int piece) const {
      return first_parcel * pieces_in_flight + piece % pieces_in_flight;
    }
  };
  enum class Leg { copy, message };

  void add(std::span<const Parcel> parcels, bool are_leaving);
  bool advance(Shipment& shipment);
  /// Returns false if the next piece must wait for a slot.
  bool find_room(Shipment& shipment);
  void begin(Shipment& shipment, Leg leg, int piece);
  /// Where a piece is between its legs.
  [[nodiscard]] std::byte* place_of(const Shipment& shipment, int piece) const;
  void post(const Shipment& shipment, int piece);
  void post_slot(Shipment& shipment, int piece);
  void free_slot(const Shipment& shipment, int piece);
  bool has_ended(const Shipment& shipment, Leg leg, int piece);

  Device& device_;
  Communicator communicator_;
  Route route_;
  std::unique_ptr<SideCopier> copier_;
  std::unique_ptr<Outboxes> outboxes_;
  std::vector<TaggedParcel> parcels_;
  std::vector<Shipment> shipments_;
  std::vector<MPI_Request> requests_;
  std::vector<int> parcels_by_rank_ = std::vector<int>(communicator_.size());
  std::byte* staging_ = nullptr;
  std::size_t staging_bytes_ = 0;
};

}  // namespace squall
