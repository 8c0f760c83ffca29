#include "amr/multigrid/multigrid.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "amr/inert_model.hpp"
#include "amr/probe/probe.hpp"
#include "amr/regrid/regridder.hpp"
#include "tests/amr/random_mesh.hpp"
#include "tests/support/device.hpp"

namespace squall::test {
namespace {

enum class Sides { fixed, level, periodic };
constexpr std::array every_kind_of_side{Sides::fixed, Sides::level, Sides::periodic};

/// With square cells unless `stretch` says otherwise, and of length 1 along x.
Box box_with(const std::vector<int>& patches, Sides sides, const Point& stretch = {1, 1, 1}) {
  const bool wraps = sides == Sides::periodic;
  Box box = box_of(patches, {wraps, wraps && patches.size() > 1, wraps && patches.size() > 2});
  for (int axis = 0; axis < box.dimension; ++axis)
    box.upper[axis] = stretch[axis] * patches[axis] / patches[0];
  return box;
}

Expression within(const Box& box, const Point& center, double half_width) {
  Expression inside = 1;
  for (int axis = 0; axis < box.dimension; ++axis) {
    const Expression distance = Expression::coordinate(axis) * (1 / box.upper[axis]) - center[axis];
    inside = inside * is_less(Expression::apply(Operation::abs, {distance}), half_width);
  }
  return inside;
}

/// Each level covers the middle half of the one before.
RefineRules nested(const Box& box, int levels) {
  RefineRules rules{.levels = levels, .criteria = {}, .regions = {}};
  for (int level = 1; level <= levels; ++level) {
    rules.regions.push_back({within(box, {0.5, 0.5, 0.5}, 0.499 / (1 << level)), level});
  }
  return rules;
}

RefineRules scattered(const Box& box, int levels, std::uint64_t seed) {
  RefineRules rules{.levels = levels, .criteria = {}, .regions = {}};
  for (int spot = 0; spot < 5 - box.dimension; ++spot) {
    Point center{};
    for (double& part : center)
      part = static_cast<double>((seed = scramble(seed + 1)) % 1000) / 1000;
    rules.regions.push_back({within(box, center, 0.05 / (1 << levels)), levels});
  }
  return rules;
}

/// A product of waves that fits the sides, and its eigenvalue.
std::pair<Expression, double> wave_in(const Box& box, Sides sides) {
  Expression wave = 1;
  double eigenvalue = 0;
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double number =
        (sides == Sides::periodic ? 2 : 3 - axis) * std::numbers::pi / box.upper[axis];
    const Expression phase =
        number * Expression::coordinate(axis) + (sides == Sides::periodic ? 0.7 : 0);
    wave =
        wave * Expression::apply(sides == Sides::fixed ? Operation::sin : Operation::cos, {phase});
    eigenvalue += number * number;
  }
  return {wave, eigenvalue};
}

Multigrid::Fixed all_sides(Sides sides) {
  Multigrid::Fixed fixed;
  fixed.fill(sides == Sides::fixed ? 1 : 0);
  return fixed;
}

struct Poisson {
  Poisson(const Box& box, const RefineRules& rules, const Multigrid::Fixed& fixed,
          Precision precision = Precision::double_precision,
          const Communicator& communicator = Communicator())
      : grid(chosen_device(), communicator, box, {precision, 1, 2, rules.levels > 0}, model) {
    while (regridder.deepen(LevelChoice(rules), 0)) {
    }
    multigrid.add_conditions(fixed);
  }

  /// From a guess of 0.
  Multigrid::Outcome solve(const Expression& right, double shift = 0, double reduction = 1e-10) {
    probe.assign({right});
    const int cells = grid.box().patch_cells();
    grid.device().copy(multigrid.right_side().first, grid.pool(Pool::current),
                       std::size_t{1} * grid.patch_count() * cells * grid.storage().cell_bytes());
    probe.assign({0});
    return multigrid.solve({.name = "a test",
                            .unknown = {grid.pool(Pool::current), cells},
                            .shift = shift,
                            .reduction = reduction});
  }

  double distance_from(const Expression& exact) {
    return probe.reduce({Expression::apply(Operation::abs, {Expression::stored(0) - exact})})[0]
        .maximum;
  }

  InertModel model;
  Grid grid;
  Regridder regridder{grid, false};
  Probe probe{grid};
  Multigrid multigrid{grid};
};

double error_of(const std::vector<int>& patches, Sides sides, int levels, double shift) {
  const Box box = box_with(patches, sides);
  const auto [wave, eigenvalue] = wave_in(box, sides);
  Poisson poisson(box, nested(box, levels), all_sides(sides));
  poisson.solve((eigenvalue + shift) * wave, shift);
  return poisson.distance_from(wave);
}

/// The mean factor by which a cycle reduces the residual of a smooth and rough right side.
double gain_on(const Box& box, const RefineRules& rules, Sides sides) {
  Poisson poisson(box, rules, all_sides(sides));
  const Multigrid::Outcome outcome =
      poisson.solve(wave_in(box, sides).first + Expression::noise(3), 0, 1e-8);
  return std::pow(outcome.history.front() / outcome.residual, 1.0 / outcome.cycles);
}

TEST(Multigrid, IsOfSecondOrderOnUniformAndRefinedMeshes) {
  for (const Sides sides : every_kind_of_side) {
    for (const auto& [dimension, levels] : {std::pair{1, 2}, {2, 0}, {2, 2}, {3, 0}}) {
      for (const double shift : {0.0, 300.0}) {
        const int patches = levels > 0 ? 8 : 2;
        const double coarse = error_of(std::vector(dimension, patches), sides, levels, shift);
        const double fine = error_of(std::vector(dimension, 2 * patches), sides, levels, shift);
        EXPECT_NEAR(std::log2(coarse / fine), 2, 0.1) << dimension << "D, " << levels << " levels";
      }
    }
  }
  EXPECT_NEAR(
      std::log2(error_of({4, 4, 4}, Sides::fixed, 1, 0) / error_of({8, 8, 8}, Sides::fixed, 1, 0)),
      2, 0.1);
}

TEST(Multigrid, GainsTenfoldInEachCycleAtAnySizeAndDepth) {
  const std::vector<std::pair<std::vector<int>, int>> meshes{
      {{7}, 3},       {{1, 1}, 0},    {{64, 64}, 0}, {{13, 7}, 0}, {{96, 2}, 0},
      {{4, 4}, 1},    {{4, 4}, 8},    {{2, 2}, 12},  {{3, 5}, 4},  {{1, 1, 1}, 0},
      {{8, 8, 8}, 0}, {{3, 5, 7}, 0}, {{2, 2, 2}, 5}};
  for (const Sides sides : every_kind_of_side) {
    for (std::uint64_t seed = 0; const auto& [patches, levels] : meshes) {
      const Box box = box_with(patches, sides);
      EXPECT_GE(gain_on(box, nested(box, levels), sides), 10) << name_of(box) << ", " << levels;
      if (levels == 0) continue;
      EXPECT_GE(
          gain_on(box, scattered(box, std::min(levels, 9 - 2 * box.dimension), ++seed), sides), 10)
          << name_of(box);
    }
  }
}

TEST(Multigrid, GainsFivefoldWithCellsFourTimesAsLongAsWide) {
  for (const Sides sides : every_kind_of_side) {
    for (const Point& stretch : {Point{1, 4, 1}, {4, 1, 4}, {1, 1.4, 1}, {1, 1.45, 3}}) {
      for (const auto& patches : {std::vector{16, 16}, std::vector{4, 4, 4}}) {
        const Box box = box_with(patches, sides, stretch);
        EXPECT_GE(gain_on(box, {}, sides), 5) << name_of(box);
        EXPECT_GE(gain_on(box, nested(box, 4 - box.dimension), sides), 5) << name_of(box);
      }
    }
  }
}

TEST(Multigrid, ConvergesWithCellsFiftyTimesAsLongAsWide) {
  const Box box = box_with({16, 16}, Sides::fixed, {1, 50, 1});
  const auto [wave, eigenvalue] = wave_in(box, Sides::fixed);
  Poisson poisson(box, nested(box, 1), all_sides(Sides::fixed));
  poisson.solve(eigenvalue * wave);
  EXPECT_LT(poisson.distance_from(wave), 3e-4);
}

TEST(Multigrid, IgnoresTheMeanOfASingularProblem) {
  for (const Sides sides : {Sides::level, Sides::periodic}) {
    const Box box = box_with({8, 8}, sides);
    const auto [wave, eigenvalue] = wave_in(box, sides);
    Poisson poisson(box, scattered(box, 2, 1), all_sides(sides));
    poisson.solve(eigenvalue * (wave + 5));
    EXPECT_LT(poisson.distance_from(wave), 2e-3);
    EXPECT_NEAR(poisson.probe.integrate({Expression::stored(0)})[0], 0, 1e-10);
    poisson.solve(0.3, 0, 0);
    EXPECT_LT(poisson.distance_from(0), 1e-15);
  }
}

// All that is made inside must leave through the hole, at the rate 2 x / spacing.
TEST(Multigrid, DrainsThroughAHoleOfAnySize) {
  for (const auto& patches : {std::vector{16, 16}, std::vector{4, 4, 4}}) {
    for (const double half_width : {0.01, 0.1, 0.3}) {
      const Box box = box_with(patches, Sides::level);
      const double spacing = box.spacing(0, 0);
      const Expression hole = within(box, {0, 0.4, 0.7}, half_width);
      Poisson poisson(box, {}, {hole});
      const int cycles = poisson.solve(1, 0, 1e-8).cycles;
      EXPECT_LE(cycles, half_width > spacing * 4 ? 20 : 50);
      const Expression beside = hole * is_less(Expression::coordinate(0), spacing);
      EXPECT_NEAR(
          poisson.probe.integrate({beside * Expression::stored(0)})[0] * 2 / spacing / spacing, 1,
          1e-7);
    }
  }
}

TEST(Multigrid, WorksInAnyUnitsAndInSinglePrecision) {
  const Box box = box_with({4, 4}, Sides::fixed);
  const auto [wave, eigenvalue] = wave_in(box, Sides::fixed);
  const double error = error_of({4, 4}, Sides::fixed, 2, 0);
  for (const auto& [precision, size] : {std::pair{Precision::double_precision, 1e-100},
                                        {Precision::double_precision, 1e100},
                                        {Precision::single_precision, 1.0},
                                        {Precision::single_precision, 1e-20}}) {
    Poisson poisson(box, nested(box, 2), all_sides(Sides::fixed), precision);
    EXPECT_LE(poisson.solve(size * eigenvalue * wave).cycles, 10);
    EXPECT_NEAR(poisson.distance_from(size * wave) / size, error, 0.01 * error);
  }
}

TEST(Multigrid, SaysWhenItFails) {
  const Box box = box_with({16, 16}, Sides::level, {1, 1e5, 1});
  Poisson poisson(box, nested(box, 2), all_sides(Sides::level));
  using testing::HasSubstr;
  EXPECT_THAT([&] { poisson.solve(Expression::noise(1)); },
              testing::ThrowsMessage<RunError>(HasSubstr("for a test did not converge")));
  EXPECT_THAT([&] { poisson.solve(NAN); },
              testing::ThrowsMessage<RunError>(HasSubstr("not finite")));
}

TEST(MultigridParallel, GivesTheSameBitsOnAnyNumberOfRanks) {
  std::uint64_t seed = 0;
  for (const Sides sides : every_kind_of_side) {
    for (const auto& patches :
         std::vector<std::vector<int>>{{5}, {1, 1}, {8, 8}, {5, 3}, {2, 2, 2}, {3, 1, 2}}) {
      const Box box = box_with(patches, sides, {1, seed % 4 == 0 ? 3.0 : 1.0, 1});
      const RefineRules rules = scattered(box, 5 - box.dimension, ++seed);
      Multigrid::Fixed fixed = all_sides(sides);
      if (seed % 3 == 0) fixed[0] = within(box, {0, 0.5, 0.5}, 0.2);
      const auto checksum_on = [&](const Communicator& communicator) {
        Poisson poisson(box, rules, fixed, Precision::double_precision, communicator);
        poisson.solve(Expression::noise(2), 0, 1e-6);
        return poisson.probe.checksum();
      };
      EXPECT_EQ(checksum_on(Communicator()), checksum_on(Communicator(MPI_COMM_SELF)))
          << name_of(box);
    }
  }
}

}  // namespace
}  // namespace squall::test
