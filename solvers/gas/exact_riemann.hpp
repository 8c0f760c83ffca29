// The exact solution of the Riemann problem (Toro, Riemann Solvers and Numerical Methods for Fluid
// Dynamics, chapter 4), always in double precision.
#pragma once

#include <cmath>

#include "solvers/gas/ideal_gas.hpp"

namespace squall {

/// The gas on one side, seen so that its wave runs towards lower x.
struct RiemannSide {
  double density;
  double velocity;
  double pressure;
};

class RiemannWave {
 public:
  SQUALL_INLINE RiemannWave(const RiemannSide& gas, double gamma)
      : gas_(gas), gamma_(gamma), sound_(std::sqrt(gamma * gas.pressure / gas.density)) {}

  [[nodiscard]] SQUALL_INLINE double sound() const { return sound_; }
  /// The speed at which this gas would expand into a vacuum.
  [[nodiscard]] SQUALL_INLINE double escape() const {
    return gas_.velocity + 2 * sound_ / (gamma_ - 1);
  }
  [[nodiscard]] SQUALL_INLINE double exponent() const { return (gamma_ - 1) / (2 * gamma_); }

  struct Slowing {
    double value;
    double derivative;
  };
  /// How much the wave that brings the gas to `pressure` slows it.
  [[nodiscard]] SQUALL_INLINE Slowing slowing(double pressure) const {
    if (pressure > gas_.pressure) {
      const double weighted = (gamma_ + 1) * pressure + (gamma_ - 1) * gas_.pressure;
      const double root = std::sqrt(2 / (gas_.density * weighted));
      const double rise = pressure - gas_.pressure;
      return {rise * root, root * (1 - 0.5 * (gamma_ + 1) * rise / weighted)};
    }
    const double cooling = std::pow(pressure / gas_.pressure, exponent());
    return {2 * sound_ / (gamma_ - 1) * (cooling - 1), sound_ * cooling / (gamma_ * pressure)};
  }

  /// The state at x = 0, which lies on this side of the contact.
  [[nodiscard]] SQUALL_INLINE RiemannSide at_origin(double pressure, double contact) const {
    if (pressure > gas_.pressure) {
      const double weighted = (gamma_ + 1) * pressure + (gamma_ - 1) * gas_.pressure;
      if (gas_.velocity >= std::sqrt(0.5 * weighted / gas_.density)) return gas_;
      return {gas_.density * weighted / ((gamma_ - 1) * pressure + (gamma_ + 1) * gas_.pressure),
              contact, pressure};
    }
    if (gas_.velocity >= sound_) return gas_;
    const double tail_sound = sound_ * std::pow(pressure / gas_.pressure, exponent());
    if (contact <= tail_sound) {
      return {gas_.density * std::pow(pressure / gas_.pressure, 1 / gamma_), contact, pressure};
    }
    const double sonic = escape() * (gamma_ - 1) / (gamma_ + 1);
    const double density = gas_.density * std::pow(sonic / sound_, 2 / (gamma_ - 1));
    return {density, sonic, density * sonic * sonic / gamma_};
  }

 private:
  RiemannSide gas_;
  double gamma_;
  double sound_;
};

/// The state at x = 0. It is the left gas if its velocity is positive.
static SQUALL_RARE RiemannSide solve_riemann(RiemannSide left, RiemannSide right, double gamma) {
  right.velocity = -right.velocity;
  const RiemannWave left_wave(left, gamma);
  const RiemannWave right_wave(right, gamma);
  const double closing = left.velocity + right.velocity;
  double pressure = 0;
  double left_contact = left_wave.escape();
  double right_contact = right_wave.escape();
  if (left_contact + right_contact > 0) {
    // Exact for two rarefactions. Otherwise the root lies above the lower pressure, and since the
    // function is concave, Newton's method converges from anywhere above that.
    const double lowest = lesser(left.pressure, right.pressure);
    const double z = left_wave.exponent();
    const double sounds = left_wave.sound() * std::pow(lowest / left.pressure, z) +
                          right_wave.sound() * std::pow(lowest / right.pressure, z);
    pressure =
        lowest * std::pow(0.5 * (gamma - 1) * (left_contact + right_contact) / sounds, 1 / z);
    constexpr int most_iterations = 60;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const auto of_left = left_wave.slowing(pressure);
      const auto of_right = right_wave.slowing(pressure);
      const double change =
          (closing - of_left.value - of_right.value) / (of_left.derivative + of_right.derivative);
      left_contact = 0.5 * (left.velocity - right.velocity + of_right.value - of_left.value);
      if (!(magnitude(change) > 1e-14 * pressure) || (iteration == 0 && pressure <= lowest)) break;
      pressure = greater(pressure + change, lowest);
    }
    right_contact = -left_contact;
  }
  if (left_contact > 0) return left_wave.at_origin(pressure, left_contact);
  if (!(right_contact > 0)) return {0, 0, pressure};
  RiemannSide state = right_wave.at_origin(pressure, right_contact);
  state.velocity = -state.velocity;
  return state;
}

/// Godunov's flux along x.
template <class Gas, class V>
SQUALL_INLINE auto exact_flux(const Gas& gas, const Vec<V, Gas::count>& left,
                              const Vec<V, Gas::count>& right) {
  using T = typename Gas::Real;
  constexpr int p = Gas::last;
  Vec<V, 3> normal{};
  for (int i = 0; i < lanes_in<V>; ++i) {
    const RiemannSide state =
        solve_riemann({lane(left[0], i), lane(left[1], i), lane(left[p], i)},
                      {lane(right[0], i), lane(right[1], i), lane(right[p], i)}, gas.gamma);
    set_lane(normal[0], i, static_cast<T>(state.density));
    set_lane(normal[1], i, static_cast<T>(state.velocity));
    set_lane(normal[2], i, static_cast<T>(state.pressure));
  }
  auto w = choose(normal[1] > 0, left, right);
  w[0] = normal[0];
  w[1] = normal[1];
  w[p] = normal[2];
  return Gas::template flux<0>(w, gas.conserved(w));
}

}  // namespace squall
