// The forest, and the layouts made from it.
#include "amr/mesh/forest.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "amr/errors.hpp"
#include "amr/layout.hpp"
#include "tests/amr/random_mesh.hpp"

namespace squall::test {
namespace {

constexpr int deepest = 6;

void adapt_at_random(Forest& forest, const Box& box, int seed) {
  std::vector<int> wanted;
  for (const Location& leaf : forest.leaves()) {
    wanted.push_back(std::min(random_wish(leaf, box.dimension, seed), deepest / box.dimension + 1));
  }
  forest.adapt(wanted);
  forest.partition(std::array{1, 2, 4, 8, 8, 8, 8, 8});
}

/// Gives `check` a forest over all ranks, and the leaves of one that a single rank grew alike.
void for_random_forests(
    const std::function<void(const Box&, Forest&, const std::vector<Location>&)>& check) {
  for (const Box& box : all_boxes()) {
    const auto shared = Forest::create(box, Communicator());
    const auto whole = Forest::create(box, Communicator(MPI_COMM_SELF));
    int finest = 0;
    for (int seed = 0; seed < 12; ++seed) {
      SCOPED_TRACE(name_of(box) + ", seed " + std::to_string(seed));
      const std::vector<Location> all = whole->leaves();
      check(box, *shared, all);
      for (const Location& leaf : all) finest = std::max(finest, leaf.level);
      adapt_at_random(*shared, box, seed);
      adapt_at_random(*whole, box, seed);
    }
    EXPECT_GE(finest, 2) << name_of(box);
  }
}

/// Whether two leaves share a point, across periodic sides too.
bool touch(const Box& box, const Location& a, const Location& b) {
  const int level = std::max(a.level, b.level);
  const int a_width = 1 << (level - a.level);
  const int b_width = 1 << (level - b.level);
  for (int axis = 0; axis < box.dimension; ++axis) {
    const int offset = b.index[axis] * b_width - a.index[axis] * a_width;
    const int period = box.periodic[axis] ? box.patches(axis, level) : 0;
    const auto meet = [&](int shift) {
      return offset + shift <= a_width && offset + shift >= -b_width;
    };
    if (!meet(0) && !meet(period) && !meet(-period)) return false;
  }
  return true;
}

TEST(ForestParallel, TilesTheBox) {
  for_random_forests([](const Box& box, Forest& /*forest*/, const std::vector<Location>& all) {
    const std::set<Location> distinct(all.begin(), all.end());
    double volume = 0;
    for (Location leaf : distinct) {
      volume += std::ldexp(1, -box.dimension * leaf.level);
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_TRUE(leaf.index[axis] >= 0 && leaf.index[axis] < box.patches(axis, leaf.level));
      }
      while (leaf.level > 0) EXPECT_FALSE(distinct.contains(leaf = leaf.parent()));
    }
    EXPECT_EQ(distinct.size(), all.size());
    EXPECT_EQ(volume, box.patches(0, 0) * box.patches(1, 0) * box.patches(2, 0));
  });
}

TEST(ForestParallel, IsBalancedAcrossCornersToo) {
  for_random_forests([](const Box& box, Forest& forest, const std::vector<Location>& all) {
    for (const Location& leaf : forest.leaves()) {
      EXPECT_TRUE(std::none_of(all.begin(), all.end(), [&](const Location& other) {
        return other.level > leaf.level + 1 && touch(box, leaf, other);
      }));
    }
  });
}

TEST(ForestParallel, IsTheSameOnAnyNumberOfRanks) {
  for_random_forests([](const Box& /*box*/, Forest& forest, const std::vector<Location>& all) {
    const std::vector<Location> mine = forest.leaves();
    const std::int64_t first = Communicator().sum_below(std::ssize(mine));
    ASSERT_EQ(Communicator().sum(std::ssize(mine)), std::ssize(all));
    EXPECT_TRUE(std::equal(mine.begin(), mine.end(), all.begin() + first));
  });
}

TEST(ForestParallel, IsRebuiltFromItsLeavesHoweverTheyAreSplit) {
  for_random_forests([](const Box& box, Forest& forest, const std::vector<Location>& all) {
    const Communicator world;
    const auto start = [&](int rank) {
      return all.begin() + std::ssize(all) * rank / world.size();
    };
    const auto rebuilt = Forest::create(box, world);
    rebuilt->assign({start(world.rank()), start(world.rank() + 1)});
    rebuilt->partition(std::array{1, 2, 4, 8, 8, 8, 8, 8});
    EXPECT_EQ(rebuilt->leaves(), forest.leaves());
    EXPECT_EQ(rebuilt->ghosts().size(), forest.ghosts().size());
  });
}

TEST(ForestParallel, KnowsEveryLeafThatTouchesItsOwnAndGetsItsWord) {
  for_random_forests([](const Box& box, Forest& forest, const std::vector<Location>& all) {
    const std::vector<Location> mine = forest.leaves();
    std::vector<std::uint64_t> words(mine.size());
    for (std::size_t leaf = 0; leaf < mine.size(); ++leaf) words[leaf] = hash_of(mine[leaf], 0);
    std::set<Location> known(mine.begin(), mine.end());
    std::vector<std::uint64_t> expected;
    for (const Ghost& ghost : forest.ghosts()) {
      EXPECT_TRUE(known.insert(ghost.location).second);
      expected.push_back(hash_of(ghost.location, 0));
    }
    EXPECT_EQ(forest.share(words), expected);
    for (const Location& other : all) {
      const auto touches = [&](const Location& leaf) { return touch(box, leaf, other); };
      EXPECT_TRUE(known.contains(other) || std::none_of(mine.begin(), mine.end(), touches));
    }
  });
}

TEST(Forest, RefusesAHugeBoxThatOnlySmallTreesDivide) {
  EXPECT_THROW(Forest::create(box_of({513, 512, 512}), Communicator()), SettingError);
}

void for_random_layouts(const std::function<void(const Layout&, int depth)>& check) {
  for_random_forests([&](const Box& box, Forest& forest, const std::vector<Location>& /*all*/) {
    std::vector<int> slots(forest.leaves().size());
    std::iota(slots.begin(), slots.end(), 0);
    for (const int depth : {2, 4}) {
      check(Layout(Neighborhood(box, forest.leaves(), forest.ghosts()), slots, depth,
                   /*finest_level=*/2),
            depth);
    }
  });
}

/// Counts the writes to each cell of the side store.
struct Writes {
  std::vector<int> counts;

  void add(int address, int cells) {
    for (int cell = 0; cell < cells; ++cell) ++counts.at(address + cell);
  }
  void add(const Round& round) {
    for (const Message& message : round.receives) add(message.address, message.cells.total());
    for (const auto* list : {&round.local, &round.packs, &round.unpacks}) {
      for (const Transfer& transfer : list->items) add(transfer);
    }
  }
  void add(const Transfer& transfer) {
    if (transfer.kind == Transfer::Kind::excerpt) return add(transfer.target, transfer.size());
    const auto& to = transfer.to;
    for (int z = to[2]; z < to[2] + transfer.extent[2]; ++z) {
      for (int y = to[1]; y < to[1] + transfer.extent[1]; ++y) {
        add(transfer.target + (z * transfer.block[1] + y) * transfer.block[0] + to[0],
            transfer.extent[0]);
      }
    }
  }
};

TEST(LayoutParallel, WritesEveryCellOfTheSideStoreExactlyOnce) {
  for_random_layouts([](const Layout& layout, int depth) {
    const int dimension = layout.neighborhood.box().dimension;
    Writes writes{std::vector<int>(layout.side_cells)};
    for (const Round* round : {&layout.early, &layout.late, &layout.fluxes}) writes.add(*round);
    for (const auto* list :
         {&layout.outer_faces, &layout.inland.outer_corners, &layout.frontier.outer_corners}) {
      for (const auto& [patch, region] : list->items) {
        writes.add(~layout.patches[patch].regions[region],
                   region_cells(direction_of(region), dimension, depth).size());
      }
    }
    // What the update records: two steps' fluxes on the finer side, one on the coarser.
    for (const Patch& patch : layout.patches) {
      for (int face = 0; face < 2 * dimension; ++face) {
        const int blocks =
            2 * (patch.faces_to_coarser >> face & 1) + (patch.faces_to_finer >> face & 1);
        writes.add(patch.registers[face], blocks * cells_on_face(dimension));
      }
    }
    EXPECT_EQ(std::count(writes.counts.begin(), writes.counts.end(), 1), layout.side_cells);
  });
}

/// Cells as [rank][first level].
std::vector<int> message_sizes(const std::vector<Message>& messages) {
  std::vector<int> sizes(Communicator().size() * level_capacity);
  for (const Message& message : messages) {
    for (int level = 0; level < level_capacity; ++level) {
      sizes[message.rank * level_capacity + level] += message.cells.from(level);
    }
  }
  return sizes;
}

TEST(LayoutParallel, SendsLittleMoreThanFacesOnAUniformMesh) {
  Box box = periodic_boxes().back();
  box.cells = {128, 128, 128};
  const auto forest = Forest::create(box, Communicator());
  std::vector<int> slots(forest->leaves().size());
  const Layout layout(Neighborhood(box, forest->leaves(), forest->ghosts()), slots, 2, 0);
  int in_faces = 0;
  for (const Patch& patch : layout.patches) {
    for (const int face : {4, 10, 12, 14, 16, 22}) in_faces += patch.regions[face] < 0 ? 512 : 0;
  }
  int received = 0;
  for (const Message& message : layout.late.receives) received += message.cells.total();
  // With all edges and corners it would be over 1.5 times as much.
  EXPECT_GE(received, in_faces);
  EXPECT_LE(received, 1.1 * in_faces);
  for (const Transfer& transfer : layout.late.unpacks.items) {
    EXPECT_EQ(transfer.kind, Transfer::Kind::excerpt);
  }
}

TEST(LayoutParallel, ExpectsOfEachRankWhatThatRankSends) {
  for_random_layouts([](const Layout& layout, int /*depth*/) {
    for (const Round* round : {&layout.early, &layout.late, &layout.fluxes}) {
      std::vector<int> sent = message_sizes(round->sends);
      MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, sent.data(), level_capacity, MPI_INT, MPI_COMM_WORLD);
      EXPECT_EQ(sent, message_sizes(round->receives));
    }
  });
}

}  // namespace
}  // namespace squall::test
