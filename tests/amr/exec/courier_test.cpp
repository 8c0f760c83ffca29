#include "amr/exec/courier.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <numeric>
#include <random>

#include "amr/exec/buffer.hpp"
#include "amr/exec/node.hpp"
#include "tests/support/device.hpp"

namespace squall {
namespace {

constexpr std::size_t window = Courier::pieces_in_flight * Courier::piece_bytes;

/// Copies as late as it may, so that memory which is used too early or reused too soon shows.
class LateCopier final : public SideCopier {
 public:
  explicit LateCopier(bool can_pin = false) : can_pin_(can_pin) {}

  bool pin(std::byte* /*host*/, std::size_t /*bytes*/) override { return can_pin_; }
  void unpin(std::byte* /*host*/) override {}
  void mark() override {}
  bool has_reached_mark() override { return true; }
  std::byte* host_memory(std::size_t bytes) override {
    host.assign(bytes, std::byte{});
    return host.data();
  }
  void download(int ticket, std::byte* to, const std::byte* from, std::size_t bytes) override {
    ++copies;
    EXPECT_TRUE(pending_.emplace(ticket, Copy{to, from, bytes}).second);
  }
  void upload(int ticket, std::byte* to, const std::byte* from, std::size_t bytes) override {
    download(ticket, to, from, bytes);
  }
  bool is_done(int ticket) override {
    if (random_() % 4 != 0) return false;
    const Copy copy = pending_.at(ticket);
    std::memcpy(copy.to, copy.from, copy.bytes);
    pending_.erase(ticket);
    return true;
  }

  std::vector<std::byte> host;
  int copies = 0;

 private:
  struct Copy {
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
  };
  bool can_pin_;
  std::map<int, Copy> pending_;
  std::mt19937 random_{7};
};

std::vector<std::byte> contents(int rank, std::size_t bytes) {
  std::minstd_rand random(bytes + rank + 1);
  std::vector<std::byte> values(bytes);
  for (std::byte& value : values) value = static_cast<std::byte>(random() >> 8);
  return values;
}

/// Each rank sends the next one a parcel of each size, and checks what it gets.
void pass_round_ring(Device& device, Courier& courier, const std::vector<std::size_t>& sizes) {
  const Communicator world;
  const int next = (world.rank() + 1) % world.size();
  const int previous = (world.rank() + world.size() - 1) % world.size();
  std::vector<Buffer<std::byte>> out;
  std::vector<Buffer<std::byte>> in;
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  for (const std::size_t bytes : sizes) {
    out.emplace_back(device).assign(contents(world.rank(), bytes));
    sends.push_back({next, out.back().data(), bytes});
    receives.push_back({previous, in.emplace_back(device, bytes).data(), bytes});
  }
  courier.start(sends, receives);
  courier.finish();
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    EXPECT_TRUE(in[i].to_host(sizes[i]) == contents(previous, sizes[i])) << sizes[i] << " bytes";
  }
}

TEST(ParallelCourier, DeliversParcelsOfAnySizeAndCountsThem) {
  Courier courier(test::chosen_device(), Communicator());
  const Traffic before = traffic_sent();
  pass_round_ring(test::chosen_device(), courier, {24});
  pass_round_ring(test::chosen_device(), courier, {window + 8, 0, Courier::piece_bytes, 1});
  EXPECT_EQ(traffic_sent().messages - before.messages, 5);
  EXPECT_EQ(traffic_sent().bytes - before.bytes, window + Courier::piece_bytes + 33);
}

TEST(ParallelCourier, StagesLargeParcelsInBoundedMemory) {
  auto copier = std::make_unique<LateCopier>();
  const std::vector<std::byte>& host = copier->host;
  Courier courier(test::cpu_device(), Communicator(), Route::staged, std::move(copier));
  pass_round_ring(test::cpu_device(), courier, {2 * window + 5, 0, window + 1, 100});
  EXPECT_EQ(host.size(), 2 * (2 * window + 100));
  pass_round_ring(test::cpu_device(), courier, {3});
}

/// Sends every rank the same slices of one array, which arrive side by side in reverse order.
void pass_slices_to_all(Device& device, Courier& courier, const std::vector<std::size_t>& sizes) {
  const Communicator world;
  const std::size_t share = std::reduce(sizes.begin(), sizes.end());
  const std::size_t total = share * world.size();
  Buffer<std::byte> out(device);
  Buffer<std::byte> in(device, total);
  out.assign(contents(world.rank(), total));
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  std::vector<std::byte> expected;
  std::size_t offset = 0;
  for (int rank = 0; rank < world.size(); ++rank) {
    const int sender = world.size() - 1 - rank;
    for (const std::size_t bytes : sizes) {
      sends.push_back({rank, out.data() + offset, bytes});
      receives.push_back({sender, in.data() + offset, bytes});
      offset += bytes;
    }
    const std::vector<std::byte> theirs = contents(sender, total);
    std::ranges::copy(std::span(theirs).subspan(world.rank() * share, share),
                      std::back_inserter(expected));
  }
  courier.start(sends, receives);
  courier.finish();
  EXPECT_TRUE(in.to_host(total) == expected);
}

TEST(ParallelCourier, BundlesSmallParcelsThatLieSideBySide) {
  auto copier = std::make_unique<LateCopier>();
  const int& copies = copier->copies;
  Courier staged(test::cpu_device(), Communicator(), Route::staged, std::move(copier));
  pass_slices_to_all(test::cpu_device(), staged, {8, 0, 5000, 1, 40, 40});
  EXPECT_EQ(copies, 2);

  // The two ends of a parcel need not be bundled alike.
  const std::vector<std::size_t> mixed{8, Courier::bundle_bytes / 2, 0,
                                       9, Courier::piece_bytes + 1,  Courier::bundle_bytes / 2};
  pass_slices_to_all(test::cpu_device(), staged, mixed);
  Courier usual(test::chosen_device(), Communicator());
  pass_slices_to_all(test::chosen_device(), usual, mixed);
}

TEST(ParallelCourier, PassesMorePiecesThroughOutboxesThanTheyHaveSlots) {
  const Communicator world;
  auto copier = std::make_unique<LateCopier>(/*can_pin=*/true);
  const std::vector<std::byte>& host = copier->host;
  Courier courier(test::cpu_device(), world, Route::staged, std::move(copier));
  ASSERT_EQ(courier.has_outboxes(), world.place_on_node().size > 1);
  pass_round_ring(test::cpu_device(), courier, {window + 5, 100, window, window + 1});
  if (world.place_on_node().size == world.size() && world.size() > 1) {
    EXPECT_EQ(host.size(), 200);
  }
  pass_slices_to_all(test::cpu_device(), courier,
                     {8, Courier::bundle_bytes + 1, 9, Courier::piece_bytes + 1});
}

TEST(ParallelCourier, DoesWithoutOutboxesIfOneRankCannotPinThem) {
  const Communicator world;
  Courier courier(test::cpu_device(), world, Route::staged,
                  std::make_unique<LateCopier>(world.rank() != 1));
  pass_round_ring(test::cpu_device(), courier, {Courier::piece_bytes + 1});
  if (world.place_on_node().size == world.size()) {
    EXPECT_FALSE(courier.has_outboxes());
  }
}

TEST(ParallelNode, CountsTheRanksThatNameTheSameThing) {
  const Communicator world;
  const auto [rank, size] = world.place_on_node();
  EXPECT_EQ(sharers_on_node(world, "one card"), size);
  EXPECT_EQ(sharers_on_node(world, std::string(rank, 'x')), 1);
}

}  // namespace
}  // namespace squall
