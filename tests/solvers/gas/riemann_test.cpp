#include "solvers/gas/riemann.hpp"

#include <gtest/gtest.h>

#include <random>

namespace squall {
namespace {

using Gas = IdealGas<double, 3>;
using State = Vec<double, Gas::count>;

Gas gas_with(double gamma) { return {gamma, gamma - 1, 1 / (gamma - 1)}; }

/// Twelve decades of density and pressure, and Mach numbers up to 100.
State random_state(std::mt19937_64& random) {
  std::uniform_real_distribution<double> unit(-1, 1);
  State w{};
  w[0] = std::pow(10, 6 * unit(random));
  w[Gas::last] = std::pow(10, 6 * unit(random));
  const double speed = std::sqrt(w[Gas::last] / w[0]) * std::pow(10, 2 * unit(random));
  for (int axis = 1; axis <= 3; ++axis) w[axis] = speed * unit(random);
  return w;
}

State mirrored(State w) {
  w[2] = -w[2];
  return w;
}

/// What round-off in each flux is measured against.
State flux_scale(const Gas& gas, const State& left, const State& right) {
  const auto signal = [&](const State& w) {
    return std::sqrt(Gas::dot(w, w)) + gas.sound_speed(w);
  };
  const double speed = std::max(signal(left), signal(right));
  const double mass = std::max(left[0], right[0]) * speed;
  return {{mass, mass * speed, mass * speed, mass * speed, mass * speed * speed}};
}

void expect_close(const State& actual, const State& expected, const State& scale) {
  for (int v = 0; v < Gas::count; ++v) ASSERT_NEAR(actual[v], expected[v], 1e-12 * scale[v]) << v;
}

class EachRiemannSolver : public testing::TestWithParam<RiemannSolver> {
 protected:
  template <class Check>
  void for_random_states(Check check) {
    std::mt19937_64 random(7);  // NOLINT(cert-msc*): repeatable on purpose.
    for (int trial = 0; trial < 20000 && !HasFailure(); ++trial) {
      const State left = random_state(random);
      const State right = random_state(random);
      check(gas_with(std::array{1.1, 1.4, 5.0 / 3}[trial % 3]), left, right);
    }
  }
  static State flux(const Gas& gas, const State& left, const State& right) {
    return riemann_flux<1>(gas, GetParam(), left, right);
  }
};

TEST_P(EachRiemannSolver, IsConsistent) {
  for_random_states([](const Gas& gas, const State& w, const State& /*unused*/) {
    expect_close(flux(gas, w, w), Gas::flux<1>(w, gas.conserved(w)), flux_scale(gas, w, w));
  });
}

TEST_P(EachRiemannSolver, IsFiniteAndSymmetricUnderReflection) {
  for_random_states([](const Gas& gas, const State& left, const State& right) {
    const State image = -1.0 * mirrored(flux(gas, mirrored(right), mirrored(left)));
    expect_close(flux(gas, left, right), image, flux_scale(gas, left, right));
  });
}

TEST_P(EachRiemannSolver, LetsNothingThroughAMirror) {
  for_random_states([](const Gas& gas, const State& w, const State& /*unused*/) {
    const State f = flux(gas, w, mirrored(w));
    expect_close(f, {{0, 0, f[2], 0, 0}}, flux_scale(gas, w, w));
  });
}

TEST_P(EachRiemannSolver, TakesSupersonicFlowFromUpwind) {
  const Gas gas = gas_with(1.4);
  const State left{{1, 0.3, 5, -0.2, 1}};
  const State right{{0.8, 0.1, 5.2, 0.4, 0.7}};
  expect_close(flux(gas, left, right), Gas::flux<1>(left, gas.conserved(left)),
               flux_scale(gas, left, right));
}

TEST_P(EachRiemannSolver, KeepsAContactAtRestUnlessItIsHlle) {
  const State f = flux(gas_with(1.4), {{1, 0.5, 0, 0, 2}}, {{9, -0.5, 0, 1, 2}});
  if (GetParam() == RiemannSolver::hlle) {
    EXPECT_LT(f[0], -1);
  } else {
    expect_close(f, {{0, 0, 2, 0, 0}}, {{1, 1, 1, 1, 1}});
  }
}

// Without an entropy fix, Roe's solver would keep this jump as a shock that expands the gas.
TEST_P(EachRiemannSolver, BreaksUpAnExpansionShock) {
  const Gas gas = gas_with(1.4);
  const State ahead{{1.4, 0, 2, 0, 1}};
  const State behind{{1.4 * 8 / 3, 0, 0.75, 0, 4.5}};
  EXPECT_GT(flux(gas, behind, ahead)[0], 1.02 * 2.8);
}

INSTANTIATE_TEST_SUITE_P(Gas, EachRiemannSolver,
                         testing::Values(RiemannSolver::hllc, RiemannSolver::hlle,
                                         RiemannSolver::roe, RiemannSolver::exact));

// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, table 4.3.
TEST(ExactRiemannSolver, FindsThePublishedStarStates) {
  const auto expect_star = [](RiemannSide left, RiemannSide right, RiemannSide star) {
    const RiemannSide found = solve_riemann(left, right, 1.4);
    EXPECT_NEAR(found.density / star.density, 1, 2e-5);
    EXPECT_NEAR(found.velocity / star.velocity, 1, 2e-5);
    EXPECT_NEAR(found.pressure / star.pressure, 1, 2e-5);
  };
  expect_star({1, 0, 1}, {0.125, 0, 0.1}, {0.42632, 0.92745, 0.30313});
  expect_star({1, 0, 1000}, {1, 0, 0.01}, {0.57506, 19.5975, 460.894});
  expect_star({1, 0, 0.01}, {1, 0, 100}, {0.57511, -6.19633, 46.0950});
  // The fifth test, seen from a frame that moves at 5.
  expect_star({5.99924, 14.5975, 460.894}, {5.99242, -11.19633, 46.095},
              {14.2823, 3.68975, 1691.64});
}

TEST(ExactRiemannSolver, OpensAVacuum) {
  const RiemannSide found = solve_riemann({1, -9, 1}, {1, 9, 1}, 1.4);
  EXPECT_EQ(found.density, 0);
  EXPECT_EQ(found.pressure, 0);
}

TEST(ShockSafeFlux, GivesMarkedFacesHlleAndOthersTheChosenSolver) {
  const Gas gas = gas_with(1.4);
  const State left{{1, 0.5, 0.1, 0, 2}};
  const State right{{3, -0.5, 0, 1, 1}};
  const State scale = flux_scale(gas, left, right);
  const auto flux = [&](bool on_left, bool on_right) {
    return shock_safe_flux<1>(gas, RiemannSolver::roe, marked(on_left, left),
                              marked(on_right, right));
  };
  expect_close(flux(false, false), riemann_flux<1>(gas, RiemannSolver::roe, left, right), scale);
  expect_close(flux(true, false), hlle_flux<1>(gas, left, right), scale);
  expect_close(flux(false, true), hlle_flux<1>(gas, left, right), scale);
}

}  // namespace
}  // namespace squall
