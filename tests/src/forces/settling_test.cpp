#include "src/forces/settling.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace squall::test {
namespace {

/// Unevenly spaced, from 0 to 100.
const std::vector<double> times = [] {
  std::vector<double> values;
  for (int n = 0; n <= 1000; ++n) values.push_back(100 * std::pow(n / 1000.0, 1.2));
  return values;
}();

Signal signal_of(auto value_at) {
  Signal signal{times, {}};
  for (const double time : times) signal.values.push_back(value_at(time));
  return signal;
}

double wave(double time) { return std::sin(2 * std::numbers::pi * 0.165 * time); }

TEST(Settling, AveragesWholeCyclesOnceTheyHaveGrown) {
  const auto size = [](double time) { return 1 / (1 + std::exp(0.5 * (60 - time))); };
  const Signal drag =
      signal_of([&](double t) { return 1.2 + size(t) * (0.15 + 0.01 * wave(2 * t)); });
  const Signal lift = signal_of([&](double t) { return 0.1 + 0.3 * size(t) * wave(t); });
  const Settled settled = find_settled(drag, lift);
  EXPECT_NEAR(settled.frequency.value(), 0.165, 1e-4);
  EXPECT_NEAR(drag.mean(settled.from, settled.to), 1.35, 1e-3);
  EXPECT_NEAR(lift.mean(settled.from, settled.to), 0.1, 1e-3);
  EXPECT_NEAR(lift.deviation(settled.from, settled.to), 0.3 / std::sqrt(2), 2e-3);
}

TEST(Settling, SeesNoSheddingInRipplesNoiseOrAWaveThatDiesAway) {
  std::mt19937 random(1);  // NOLINT(cert-*)
  const Signal drag = signal_of([](double t) { return 1 + 0.01 * wave(t); });
  for (const Signal& lift : {signal_of([](double t) { return 1e-5 * wave(t); }),
                             signal_of([&](double) { return static_cast<double>(random() % 100); }),
                             signal_of([](double t) { return std::exp(-0.03 * t) * wave(t); })}) {
    const Settled settled = find_settled(drag, lift);
    EXPECT_FALSE(settled.frequency);
    EXPECT_EQ(settled.from, 75);
  }
}

TEST(Settling, TakesTheLastValueOfADragThatCreeps) {
  const Signal drag = signal_of([](double t) { return 1 + 1 / (1 + t); });
  const Settled settled = find_settled(drag, signal_of([](double) { return 0.0; }));
  EXPECT_EQ(drag.mean(settled.from, settled.to), drag.values.back());
}

}  // namespace
}  // namespace squall::test
