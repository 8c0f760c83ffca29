#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "amr/layout.hpp"

namespace squall {

/// Sorts one round's transfers into local ones and messages. Sender and receiver both go through
/// the receiving patches by level, Morton order and region, so they agree on a message's contents.
class RoundBuilder {
 public:
  RoundBuilder(Round& round, Layout& layout) : round_(round), layout_(layout) {}

  /// `source` and `target` are leaves, either of which may be a ghost.
  void add(Transfer transfer, int source, int target);
  /// In place of `add`, for a ghost that fills a whole region: the patch reads it in the message.
  void receive_in_place(int source, int target, int region, int cells);

  /// Gives the messages their places, from `side_cells` on.
  void finish(std::int64_t& side_cells);

 private:
  using Mailbox = std::map<int, Message>;

  /// A block of a message, and the transfer or patch that waits for its address.
  struct Enclosure {
    const Message* message;
    int offset;
    int item;
    int region = 0;

    [[nodiscard]] int address() const { return message->address + offset; }
  };

  Enclosure enclose(Mailbox& mailbox, int ghost, int target, int cells, std::size_t item) const;

  Round& round_;
  Layout& layout_;
  Mailbox outbox_;
  Mailbox inbox_;
  std::vector<Enclosure> packed_;
  std::vector<Enclosure> unpacked_;
  std::vector<Enclosure> read_in_place_;
};

}  // namespace squall
