#include "amr/round_builder.hpp"

namespace squall {
namespace {

std::vector<Message> place(std::map<int, Message>& mailbox, std::int64_t& side_cells) {
  std::vector<Message> placed;
  for (auto& [rank, message] : mailbox) {
    message.address = static_cast<int>(side_cells);
    side_cells += message.cells.total();
    placed.push_back(message);
  }
  return placed;
}

}  // namespace

RoundBuilder::Enclosure RoundBuilder::enclose(Mailbox& mailbox, int ghost, int target, int cells,
                                              std::size_t item) const {
  const Neighborhood& leaves = layout_.neighborhood;
  Message& message = mailbox[leaves.owner(ghost)];
  message.rank = leaves.owner(ghost);
  message.cells.add(leaves.location(target).level, cells);
  return {&message, message.cells.total() - cells, static_cast<int>(item)};
}

void RoundBuilder::add(Transfer transfer, int source, int target) {
  const Neighborhood& leaves = layout_.neighborhood;
  const int level = leaves.location(target).level;
  if (leaves.is_own(source)) transfer.source = layout_.patch_of_leaf[source];
  if (leaves.is_own(source) && leaves.is_own(target)) {
    round_.local.add(level, transfer);
  } else if (leaves.is_own(source)) {
    transfer.to = {};
    transfer.block = transfer.extent;
    packed_.push_back(enclose(outbox_, target, target, transfer.size(), round_.packs.items.size()));
    round_.packs.add(level, transfer);
  } else if (leaves.is_own(target)) {
    transfer.kind = Transfer::Kind::unpack;
    unpacked_.push_back(
        enclose(inbox_, source, target, transfer.size(), round_.unpacks.items.size()));
    round_.unpacks.add(level, transfer);
  }
}

void RoundBuilder::receive_in_place(int source, int target, int region, int cells) {
  read_in_place_.push_back(enclose(inbox_, source, target, cells, layout_.patch_of_leaf[target]));
  read_in_place_.back().region = region;
}

void RoundBuilder::finish(std::int64_t& side_cells) {
  round_.sends = place(outbox_, side_cells);
  round_.receives = place(inbox_, side_cells);
  for (const Enclosure& block : packed_) round_.packs.items[block.item].target = block.address();
  for (const Enclosure& block : unpacked_)
    round_.unpacks.items[block.item].source = block.address();
  for (const Enclosure& block : read_in_place_) {
    layout_.patches[block.item].regions[block.region] = ~block.address();
  }
}

}  // namespace squall
