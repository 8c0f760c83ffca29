#include "solvers/gas/reconstruction.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace squall {
namespace {

using Row = std::array<double, 5>;

template <Reconstruction Kind>
Profile<double> faces_of(const Row& row, Limiter limiter = Limiter::mc) {
  const auto profile = reconstruct<Kind>(
      {limiter, false}, [&](int offset) { return Vec<double, 1>{{row[2 + offset]}}; });
  return {row[2] + profile.below[0], row[2] + profile.above[0]};
}

template <class Check>
void for_random_rows(Check check) {
  std::mt19937_64 random(3);  // NOLINT(cert-msc*): repeatable on purpose.
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 20000 && !testing::Test::HasFailure(); ++trial) {
    Row row{};
    for (double& value : row) value = std::pow(normal(random), 3);
    check(row);
  }
}

TEST(Lines, AreExactForStraightDataAndStayBetweenNeighbors) {
  for (const Limiter limiter : {Limiter::mc, Limiter::van_leer, Limiter::minmod}) {
    const auto straight = faces_of<Reconstruction::plm>({0, 2, 4, 6, 8}, limiter);
    EXPECT_DOUBLE_EQ(straight.below, 3);
    EXPECT_DOUBLE_EQ(straight.above, 5);
    for_random_rows([&](const Row& row) {
      const auto faces = faces_of<Reconstruction::plm>(row, limiter);
      EXPECT_LE((faces.below - row[1]) * (faces.below - row[2]), 1e-12);
      EXPECT_LE((faces.above - row[3]) * (faces.above - row[2]), 1e-12);
    });
  }
}

TEST(Parabolas, AreExactForAParabolaWhereverItsPeakLies) {
  for (int tenths = -30; tenths <= 30; ++tenths) {
    const double peak = 0.1 * tenths + 0.003;
    const auto value = [&](double x) { return -(x - peak) * (x - peak); };
    Row means{};
    for (int i = 0; i < 5; ++i) means[i] = value(i - 2) - 1.0 / 12;
    const auto faces = faces_of<Reconstruction::ppm>(means);
    EXPECT_NEAR(faces.below, value(-0.5), 1e-13) << peak;
    EXPECT_NEAR(faces.above, value(0.5), 1e-13) << peak;
  }
}

TEST(Parabolas, MakeNoNewExtremumInMonotonicData) {
  for_random_rows([](Row row) {
    std::sort(row.begin(), row.end());
    const auto faces = faces_of<Reconstruction::ppm>(row);
    EXPECT_GE(faces.below, row[0] - 1e-12);
    EXPECT_LE(faces.above, row[4] + 1e-12);
  });
  for (const Row& step : {Row{0, 0, 0, 1, 1}, Row{0, 0, 0, 0, 1}, Row{1, 1, 0, 0, 0}}) {
    EXPECT_EQ(faces_of<Reconstruction::ppm>(step).below, 0);
    EXPECT_EQ(faces_of<Reconstruction::ppm>(step).above, 0);
  }
}

TEST(Parabolas, AreSymmetricUnderReflection) {
  for_random_rows([](Row row) {
    const auto faces = faces_of<Reconstruction::ppm>(row);
    std::reverse(row.begin(), row.end());
    const auto image = faces_of<Reconstruction::ppm>(row);
    EXPECT_NEAR(faces.below, image.above, 1e-12);
    EXPECT_NEAR(faces.above, image.below, 1e-12);
  });
}

}  // namespace
}  // namespace squall
