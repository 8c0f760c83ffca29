#include "io/line.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/analytic_solution.hpp"

namespace squall::test {
namespace {

using Cell = std::pair<int, Index>;  // its level and its index on that level

/// The leaf cell that holds a point, found by another route than the code under test takes.
Cell cell_at(const AnalyticSolution& solution, const Point& point) {
  const Box& box = solution.box();
  for (const Location& leaf : solution.all_leaves()) {
    Index cell{};
    bool inside = true;
    for (int axis = 0; axis < box.dimension; ++axis) {
      cell[axis] =
          static_cast<int>((point[axis] - box.lower[axis]) / box.spacing(axis, leaf.level));
      inside = inside && cell[axis] / patch_edge == leaf.index[axis];
    }
    if (inside) return {leaf.level, cell};
  }
  return {-1, {}};
}

/// The distance from the cell's centre, in cells, along the axis where it is largest.
double offset_from(const Box& box, const Cell& cell, const Point& point) {
  const Point center = box.center({cell.first, {}}, cell.second);
  double offset = 0;
  for (int axis = 0; axis < box.dimension; ++axis) {
    offset = std::max(offset, std::abs(point[axis] - center[axis]) / box.spacing(axis, cell.first));
  }
  return offset;
}

/// Bisects until neighbouring samples are in one cell or are next to each other.
void walk(const AnalyticSolution& solution, const Point& a, const Point& b, int depth,
          std::vector<Cell>& cells) {
  const Cell last = cell_at(solution, b);
  if (last == cells.back()) return;
  if (depth == 0) return cells.push_back(last);
  const Point middle = evenly_spaced(a, b, 3)[1];
  walk(solution, a, middle, depth - 1, cells);
  walk(solution, middle, b, depth - 1, cells);
}

TEST(Line, EvenlySpacedPointsHitBothEndsExactly) {
  const std::vector<Point> points = evenly_spaced({0.1, 0.7, 0}, {0.3, 0.7, 0}, 7);
  ASSERT_EQ(points.size(), 7);
  EXPECT_EQ(points.front(), (Point{0.1, 0.7, 0}));
  EXPECT_EQ(points.back(), (Point{0.3, 0.7, 0}));
  EXPECT_DOUBLE_EQ(points[3][0], 0.2);
  EXPECT_EQ(points[3][1], 0.7);
}

TEST(LineParallel, RandomLinesGetOnePointInEachCellThatTheyCross) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Box box = lopsided_box(trial % 3 + 1, {64, 32, 32});
    const AnalyticSolution solution(box, random_refinement(trial, 2), Communicator());
    std::array<Point, 2> ends{};
    for (Point& end : ends) {
      for (int axis = 0; axis < box.dimension; ++axis) {
        end[axis] = std::uniform_real_distribution(box.lower[axis], box.upper[axis])(random);
      }
    }
    std::vector<Cell> crossed{cell_at(solution, ends[0])};
    walk(solution, ends[0], ends[1], 40, crossed);

    const std::vector<Point> points = one_per_cell(ends[0], ends[1], solution);
    EXPECT_EQ(points.size(), crossed.size()) << "trial " << trial;
    for (std::size_t n = 0; n < std::min(points.size(), crossed.size()); ++n) {
      EXPECT_LE(offset_from(box, crossed[n], points[n]), 0.5 + 1e-9) << "trial " << trial;
    }
  }
}

TEST(LineParallel, ALineOnFacesOrSidesGivesEachCentreOnce) {
  const Box box = lopsided_box(3, {32, 32, 32});
  const auto upper_half_in_x = [](const Location& at) { return at.level == 0 && at.index[0] == 1; };
  const AnalyticSolution solution(box, upper_half_in_x, Communicator());
  for (int face = 0; face <= 32; ++face) {
    const double y = face < 32 ? box.coordinate(1, 0, face) : box.upper[1];
    const double z = box.coordinate(2, 0, 32 - face);
    const Point to{box.upper[0], std::nextafter(y, 2.5), z};
    const std::vector<Point> points = one_per_cell({box.lower[0], y, z}, to, solution);

    EXPECT_EQ(points.size(), 16 + 32) << "face " << face;
    for (int n = 0; n < std::ssize(points); ++n) {
      const double centre = n < 16 ? box.coordinate(0, 0, n + 0.5) : box.coordinate(0, 1, n + 16.5);
      EXPECT_EQ(points[n][0], centre) << "face " << face;
    }
  }
}

TEST(LineParallel, ADiagonalSkipsTheCellsWhoseCornersItTouches) {
  const Box box = lopsided_box(3, {32, 32, 32});
  const AnalyticSolution solution(box, random_refinement(0, 0), Communicator());
  const std::vector<Point> points = one_per_cell(box.upper, box.lower, solution);
  ASSERT_EQ(points.size(), 32);
  for (int n = 0; n < 32; ++n) EXPECT_EQ(points[31 - n], box.center({}, {n, n, n}));
}

TEST(Line, ThePointIsTheNearestOfItsChordToTheCentre) {
  const Box box{.dimension = 2, .upper = {16, 16, 0}, .cells = {16, 16, 1}};
  const AnalyticSolution solution(box, random_refinement(0, 0), Communicator(MPI_COMM_SELF));
  EXPECT_EQ(one_per_cell({0.75, 0.25, 0}, {2.25, 0.25, 0}, solution),
            (std::vector<Point>{{0.75, 0.25, 0}, {1.5, 0.25, 0}, {2.25, 0.25, 0}}));
  EXPECT_EQ(one_per_cell({0, 0.5, 0}, {0.5, 0, 0}, solution),
            (std::vector<Point>{{0.25, 0.25, 0}}));
  EXPECT_EQ(one_per_cell({0.25, 0.25, 0}, {0.25 + 1e-9, 0.25, 0}, solution).size(), 1);
}

TEST(Line, TheTableNamesComponentsAndKeepsEveryDigit) {
  AnalyticSolution solution(lopsided_box(1, {16}), random_refinement(0, 0),
                            Communicator(MPI_COMM_SELF));
  const Expression x = Expression::coordinate(0);
  EXPECT_EQ(sample_table(solution, {{"dye", {x / 3}}, {"wind", {-x, 0, 2}}},
                         std::vector<Point>{{0.5, 0, 0}}),
            "x,y,z,dye,wind_x,wind_y,wind_z\n0.5,0,0,0.16666666666666666,-0.5,0,2\n");
}

}  // namespace
}  // namespace squall::test
