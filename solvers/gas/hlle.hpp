#pragma once

#include "solvers/gas/ideal_gas.hpp"

namespace squall {

/// Roe's (1981) mean of two primitive states, with the sound speed where they have the pressure.
template <class Gas, class V>
SQUALL_INLINE auto roe_mean(const Gas& gas, const Vec<V, Gas::count>& left,
                            const Vec<V, Gas::count>& right) {
  using T = typename Gas::Real;
  const V ratio = root_of_ratio(right[0], left[0]);
  const V of_left = reciprocal(1 + ratio);
  const V of_right = ratio * of_left;
  auto mean = of_left * left + of_right * right;
  mean[0] = ratio * left[0];
  // A sum of positive terms, unlike the enthalpy less the kinetic energy.
  const auto jump = right - left;
  const V temperature = of_left * left[Gas::last] * reciprocal(left[0]) +
                        of_right * right[Gas::last] * reciprocal(right[0]);
  const V square = gas.gamma * temperature +
                   T(0.5) * gas.gamma_minus_one * of_left * of_right * Gas::dot(jump, jump);
  mean[Gas::last] = root_of_ratio(square, V{} + 1);
  return mean;
}

/// The HLL flux with Einfeldt's (1988) wave speeds, which keeps density and pressure positive. It
/// smears contacts and shear.
template <int Axis, class Gas, class V>
SQUALL_INLINE auto hlle_flux(const Gas& gas, const Vec<V, Gas::count>& left,
                             const Vec<V, Gas::count>& right) {
  constexpr int n = 1 + Axis;
  const auto mean = roe_mean(gas, left, right);
  const V slowest = lesser(lesser(left[n] - gas.sound_speed(left), mean[n] - mean[Gas::last]), V{});
  const V fastest =
      greater(greater(right[n] + gas.sound_speed(right), mean[n] + mean[Gas::last]), V{});
  // What crosses each outer wave, weighted.
  const auto part = [&](const Vec<V, Gas::count>& w, V wave, V weight) SQUALL_LAMBDA {
    auto flux = (weight * (w[n] - wave)) * gas.conserved(w);
    flux[n] += weight * w[Gas::last];
    flux[Gas::last] += weight * w[Gas::last] * w[n];
    return flux;
  };
  const V scale = reciprocal(fastest - slowest);
  return part(left, slowest, fastest * scale) - part(right, fastest, slowest * scale);
}

}  // namespace squall
