#include <gtest/gtest.h>

#include <algorithm>

#include "io/files.hpp"

#include "io/snapshot/format.hpp"
#include "io/snapshot/statistics.hpp"
#include "io/snapshot/writer.hpp"
#include "tests/support/analytic_solution.hpp"
#include "tests/support/scratch_folder.hpp"

namespace squall::test {
namespace {

const Expression x = Expression::coordinate(0);
const Expression y = Expression::coordinate(1);
const Expression z = Expression::coordinate(2);

SnapshotSettings positions() {
  return {.fields = {{"density", {x + 2}}, {"position", {x, y, z}}}, .batch_bytes = 1 << 16};
}

/// The centres of a level's cells as [cell][axis], in the order that VTK expects them.
std::vector<double> centres(const Box& box, const Snapshot::Level& level) {
  std::vector<double> all;
  for (auto bounds = std::span(level.bounds); !bounds.empty(); bounds = bounds.subspan(6)) {
    for (int k = bounds[4]; k <= bounds[5]; ++k) {
      for (int j = bounds[2]; j <= bounds[3]; ++j) {
        for (int i = bounds[0]; i <= bounds[1]; ++i) {
          for (const double at : box.center({level.level, {}}, {i, j, k})) all.push_back(at);
        }
      }
    }
  }
  return all;
}

void expect_positions(const Snapshot& snapshot, const Solution& solution) {
  std::vector<std::int64_t> leaves(solution.leaves_per_level().size());
  for (std::size_t number = 0; number < snapshot.levels().size(); ++number) {
    const Snapshot::Level& level = snapshot.levels()[number];
    leaves.at(level.level) = level.cells / solution.box().patch_cells();
    std::vector<double> expected = centres(solution.box(), level);
    if (snapshot.is_single_precision()) {
      for (double& value : expected) value = static_cast<float>(value);
    }
    std::vector<double> found(expected.size());
    snapshot.read({"position", 3}, number, 0, found);
    EXPECT_TRUE(found == expected) << "level " << level.level;
  }
  EXPECT_TRUE(std::ranges::equal(leaves, solution.leaves_per_level()));
}

TEST(SnapshotParallel, EveryCellOfARandomMeshIsInItsPlace) {
  const ScratchFolder folder;
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const int dimension = trial % 3 + 1;
    const Box box = lopsided_box(dimension, trial < 6 ? Index{64, 32, 32} : Index{48, 16, 32});
    AnalyticSolution solution(box, random_refinement(trial, 4 - dimension), Communicator());
    solution.set_time(0.1 * trial);
    SnapshotSettings settings = positions();
    settings.single_precision = trial % 2 == 1;
    write_snapshot(folder / "a.hdf", solution, trial, settings);

    const Snapshot snapshot(folder / "a.hdf");
    EXPECT_EQ(snapshot.time(), 0.1 * trial);
    EXPECT_EQ(snapshot.step(), trial);
    EXPECT_EQ(snapshot.is_single_precision(), settings.single_precision);
    expect_positions(snapshot, solution);
    const std::size_t family_bytes = (sizeof(double) * 4 * box.patch_cells()) << dimension;
    EXPECT_LT(solution.largest_read(), settings.batch_bytes + family_bytes);
  }
}

TEST(SnapshotParallel, TheContentDoesNotDependOnRanksOrBatches) {
  const ScratchFolder folder;
  const Communicator world;
  const std::string own_name = std::to_string(world.rank()) + ".hdf";
  // With three patches a side each is a tree, and ranks part what might be taken for siblings.
  for (const Box& box :
       {lopsided_box(1, {96}), lopsided_box(2, {48, 48}), lopsided_box(2, {64, 96})}) {
    AnalyticSolution shared(box, random_refinement(5, 3), world);
    AnalyticSolution whole(box, random_refinement(5, 3), Communicator(MPI_COMM_SELF));
    write_snapshot(folder / "shared.hdf", shared, 0, positions());
    write_snapshot(folder / own_name, whole, 0, {.fields = positions().fields});
    EXPECT_TRUE(folder.text("shared.hdf") == folder.text(own_name));
  }
}

TEST(SnapshotParallel, SiblingsAreMergedAndEmptyLevelsLeftOut) {
  const ScratchFolder folder;
  const auto refines = [](const Location& at) {
    return at.level == 0 || at == Location{1, {1, 1}};
  };
  AnalyticSolution solution(lopsided_box(2, {32, 16}), refines, Communicator());
  write_snapshot(folder / "a.hdf", solution, 0, positions());
  const std::vector<Snapshot::Level> expected{
      {1, 7 * 256, {0, 15, 0,  15, 0, 0, 16, 31, 0, 15, 0, 0,
                    0, 15, 16, 31, 0, 0, 32, 63, 0, 31, 0, 0}},
      {2, 4 * 256, {32, 63, 32, 63, 0, 0}}};
  EXPECT_EQ(Snapshot(folder / "a.hdf").levels(), expected);
}

using Bounds = std::array<int, 6>;

/// The rows of a level's AMRBox, as VTK sees them.
std::vector<Bounds> boxes_of(const hdf5::Group& level) {
  const hdf5::Dataset dataset = level.dataset("AMRBox");
  std::vector<Bounds> boxes(dataset.shape().rows);
  for (int row = 0; row < std::ssize(boxes); ++row) dataset.read<int>(row, boxes[row]);
  return boxes;
}

/// The lower sides, and minus the upper sides, of the box around all of them.
std::array<double, 6> outline(const hdf5::Group& level) {
  Point spacing{};
  level.get_list("Spacing", spacing);
  std::array<double, 6> sides{};
  sides.fill(1e300);
  for (const Bounds& box : boxes_of(level)) {
    for (int n = 0; n < 6; ++n) {
      sides[n] = std::min(sides[n], (n % 2 == 0 ? box[n] : -box[n] - 1) * spacing[n / 2]);
    }
  }
  return sides;
}

/// Returns how many cells are marked as hidden.
int expect_hidden_padding(const hdf5::Group& level, int number, const AnalyticSolution& solution) {
  const auto padding = level.number<int>("padding_boxes");
  if (padding == 0) return 0;
  const hdf5::Dataset ghosts = level.group("CellData").dataset("vtkGhostType");
  std::vector<int> marks(ghosts.shape().rows);
  ghosts.read<int>(0, marks);
  std::vector<int> expected(marks.size() - padding);
  expected.resize(marks.size(), 32);
  EXPECT_TRUE(marks == expected);

  const std::vector<Bounds> boxes = boxes_of(level);
  for (int n = -padding; n < 0; ++n) {
    const Index cell{boxes.end()[n][0], boxes.end()[n][2], boxes.end()[n][4]};
    for (Location patch{number, {cell[0] / 16, cell[1] / 16, cell[2] / 16}}; patch.level >= 0;
         patch = patch.parent()) {
      EXPECT_EQ(std::ranges::count(solution.all_leaves(), patch), 0) << "it overlaps a leaf";
    }
    Point position{};
    level.group("CellData").dataset("position").read<double>(std::ssize(marks) + n, position);
    EXPECT_EQ(position, solution.box().center({number, {}}, cell));
  }
  return padding;
}

TEST(SnapshotParallel, HiddenCellsMakeEachLevelEncloseTheNext) {
  const ScratchFolder folder;
  int hidden = 0;
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    const int dimension = trial % 3 + 1;
    AnalyticSolution solution(lopsided_box(dimension, {48, 16, 16}),
                              random_refinement(trial, 5 - dimension), Communicator());
    write_snapshot(folder / "a.hdf", solution, 0, positions());
    const Snapshot snapshot(folder / "a.hdf");
    const hdf5::Group mesh = hdf5::Group::open_file(folder / "a.hdf").group("VTKHDF");
    for (std::size_t n = 0; n + 1 < snapshot.levels().size(); ++n) {
      const hdf5::Group level = mesh.group(level_group_name(n));
      EXPECT_TRUE(std::ranges::equal(outline(level), outline(mesh.group(level_group_name(n + 1))),
                                     std::less_equal()));
      hidden += expect_hidden_padding(level, snapshot.levels()[n].level, solution);
    }
  }
  EXPECT_GT(hidden, 10);
}

TEST(SnapshotParallel, AFailureReachesEveryRankAndLeavesNoFile) {
  const ScratchFolder folder;
  AnalyticSolution solution(lopsided_box(1, {64}), random_refinement(0, 0), Communicator());
  EXPECT_THROW(write_snapshot(folder / "missing/a.hdf", solution, 0, positions()), RunError);
  EXPECT_TRUE(folder.names().empty());
}

TEST(Snapshot, StatisticsWeighCellsByVolumeAndCountNans) {
  const ScratchFolder folder;
  const Box box{.dimension = 2, .upper = {4, 3, 0}, .cells = {32, 16, 1}};
  const auto refines = [](const Location& at) { return at == Location{}; };
  AnalyticSolution solution(box, refines, Communicator());
  const Expression spoilt = select(is_less(x, 3.9), x + 1, std::nan(""));
  write_snapshot(folder / "a.hdf", solution, 0, {.fields = {{"q", {x}}}});
  write_snapshot(folder / "b.hdf", solution, 0, {.fields = {{"q", {spoilt}}}});
  const Snapshot a(folder / "a.hdf");

  const Statistics of_a = statistics(a, {"q", 1}).at(0);
  EXPECT_EQ(of_a.min, 1.0 / 32);
  EXPECT_EQ(of_a.max, 4 - 1.0 / 16);
  EXPECT_DOUBLE_EQ(of_a.mean, 2);
  EXPECT_DOUBLE_EQ(of_a.integral, 24);

  const Statistics apart = difference(a, Snapshot(folder / "b.hdf"), {"q", 1}).at(0);
  EXPECT_EQ(apart.max, 1);
  EXPECT_EQ(apart.not_finite, 16);
}

TEST(Snapshot, EveryTruncationIsRefused) {
  const ScratchFolder folder;
  AnalyticSolution solution(lopsided_box(1, {64}), random_refinement(0, 1), Communicator());
  write_snapshot(folder / "a.hdf", solution, 0, positions());
  const std::string whole = folder.text("a.hdf");
  for (std::size_t size = 0; size < whole.size(); size += 397) {
    write_whole_file(folder / "cut.hdf", whole.substr(0, size));
    EXPECT_THROW(Snapshot(folder / "cut.hdf"), InputError) << size;
  }
}

}  // namespace
}  // namespace squall::test
