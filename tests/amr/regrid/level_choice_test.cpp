#include "amr/regrid/level_choice.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "amr/errors.hpp"
#include "amr/inert_model.hpp"
#include "amr/regrid/cell_search.hpp"
#include "amr/regrid/regridder.hpp"
#include "tests/amr/random_mesh.hpp"
#include "tests/support/device.hpp"

namespace squall::test {
namespace {

const Expression x = Expression::coordinate(0);
const Expression y = Expression::coordinate(1);

Expression distance(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::abs, {a - b});
}
Expression disc(double center_x, double center_y, double radius) {
  return is_less((x - center_x) * (x - center_x) + (y - center_y) * (y - center_y),
                 radius * radius);
}

TEST(CellSearch, FindsOneCellInAQuadrillion) {
  const Box box = box_of({1, 1});
  const CellSearch search{box, 22, 0};
  const Point cell = box.center({22, {}}, {54321987, 12345678, 0});
  const Expression speck = disc(cell[0], cell[1], box.spacing(0, 22) / 4);
  EXPECT_TRUE(search.holds_somewhere(Program({speck}), {}));
  EXPECT_FALSE(search.holds_somewhere(Program({speck}), {1, {0, 0, 0}}));
  EXPECT_TRUE(search.jumps_somewhere(Program({1 + speck}), 0.4, {}));
  EXPECT_FALSE(search.jumps_somewhere(Program({1 + speck}), 0.6, {}));
}

TEST(CellSearch, FindsAShapeWhoseFormulaIsNaNElsewhere) {
  const Box box = box_of({1, 1});
  const Expression height = Expression::apply(Operation::sqrt, {1e-6 - (x - 0.9) * (x - 0.9)});
  EXPECT_TRUE(
      (CellSearch{box, 8, 0}.holds_somewhere(Program({is_less(distance(y, 0.9), height)}), {})));
}

TEST(CellSearch, LooksAllOverAPatchWhereBoundsNeverTighten) {
  const Box box = box_of({1, 1});
  const CellSearch search{box, 8, 0};
  const Expression never = is_less(0, x * y - y * x);
  EXPECT_FALSE(search.holds_somewhere(Program({never}), {}));
  EXPECT_TRUE(search.holds_somewhere(Program({never + disc(0.9, 1.1, 0.03)}), {}));
}

/// A mesh that follows regions alone.
struct Mesh {
  Mesh(const Box& box, const RefineRules& rules)
      : grid(chosen_device(), Communicator(), box, {Precision::double_precision, 1, 2, true},
             model),
        choice(rules) {}

  /// Whether regridding comes to rest.
  bool settle(double time = 0, double horizon = 0) {
    for (int pass = 0; pass < 2 * level_capacity; ++pass) {
      if (!regridder.regrid(choice, time, horizon)) return true;
    }
    return false;
  }

  [[nodiscard]] int level_at(const Point& point) const {
    const Box& box = grid.box();
    int level = -1;
    for (const Location& leaf : grid.layout().neighborhood.own_leaves()) {
      const auto spans = [&](int axis) {
        return axis >= box.dimension ||
               static_cast<int>(point[axis] / box.spacing(axis, leaf.level) / patch_edge) ==
                   leaf.index[axis];
      };
      if (spans(0) && spans(1) && spans(2)) level = leaf.level;
    }
    return grid.communicator().max(level);
  }

  InertModel model;
  Grid grid;
  Regridder regridder{grid, true};
  LevelChoice choice;
};

TEST(RegionsParallel, ComeToRestWithTheirLeastLevelsHoweverTheyOverlap) {
  for (int seed = 0; seed < 30; ++seed) {
    std::uint64_t state = scramble(seed + 1);
    const auto draw = [&](int count) {
      return static_cast<int>((state = scramble(state + 1)) % count);
    };
    RefineRules rules{4, {}, {}};
    std::vector<Point> centers;
    for (int i = 0; i < 4; ++i) {
      const Point& center =
          centers.emplace_back(Point{0.011 + 0.02 * draw(99), 0.011 + 0.02 * draw(60), 0});
      const int least = draw(5);
      rules.regions.push_back(
          {disc(center[0], center[1], 0.01 + 0.01 * draw(40)), least, least + draw(3)});
    }
    Mesh mesh(box_of({2, 1}, {seed % 2 == 0, false}), rules);
    EXPECT_TRUE(mesh.settle()) << "seed " << seed;
    for (int i = 0; i < 4; ++i)
      EXPECT_GE(mesh.level_at(centers[i]), rules.regions[i].min_level) << "seed " << seed;
  }
}

TEST(RegionsParallel, CoverTheWholePathUntilTheNextRegridAndThenLetGo) {
  Mesh mesh(box_of({16}), {3, {}, {{is_less(distance(x, 2 + 4 * Expression::time()), 0.3), 3}}});
  EXPECT_TRUE(mesh.settle(0, 1));
  for (int i = 0; i <= 40; ++i) EXPECT_EQ(mesh.level_at({2 + 0.1 * i, 0, 0}), 3) << i;
  EXPECT_TRUE(mesh.settle(3, 0));
  EXPECT_EQ(mesh.level_at({4, 0, 0}), 0);
  EXPECT_EQ(mesh.level_at({14, 0, 0}), 3);
}

TEST(RegionsParallel, ReachTheDeepestLevelThatABoxPromises) {
  for (const Box& box : {box_of({3}), box_of({3, 1}), box_of({4, 4}), box_of({2, 2, 2})}) {
    const int levels = box.max_levels();
    Expression corner = 1;
    for (int axis = 0; axis < box.dimension; ++axis) {
      corner = corner *
               is_less(box.upper[axis] - box.spacing(axis, levels), Expression::coordinate(axis));
    }
    Mesh mesh(box, {levels, {}, {{corner, levels}}});
    EXPECT_TRUE(mesh.settle()) << name_of(box);
    EXPECT_EQ(mesh.grid.finest_level(), levels) << name_of(box);
  }
}

TEST(RegridParallel, RefusesAMeshThatNoMemoryHolds) {
  EXPECT_THROW(Mesh(box_of({1 << 20, 1 << 20, 1 << 20}), {}), OutOfMemory);
}

}  // namespace
}  // namespace squall::test
