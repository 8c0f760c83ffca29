#pragma once

#include "solvers/gas/ideal_gas.hpp"

namespace squall {

/// The HLLC flux (Toro, Spruce and Speares 1994) between primitive states, with Davis's wave
/// speeds. It picks the upwind side first, so it forms one flux and has no branch.
template <int Axis, class Gas, class V>
SQUALL_INLINE auto hllc_flux(const Gas& gas, const Vec<V, Gas::count>& left,
                             const Vec<V, Gas::count>& right) {
  constexpr int n = 1 + Axis;
  constexpr int p = Gas::last;
  const V sound_left = gas.sound_speed(left);
  const V sound_right = gas.sound_speed(right);
  const V slowest = lesser(left[n] - sound_left, right[n] - sound_right);
  const V fastest = greater(left[n] + sound_left, right[n] + sound_right);
  const V mass_left = left[0] * (slowest - left[n]);
  const V mass_right = right[0] * (fastest - right[n]);
  const V contact = (right[p] - left[p] + mass_left * left[n] - mass_right * right[n]) *
                    reciprocal(mass_left - mass_right);

  const auto from_left = contact >= 0;
  const auto w = choose(from_left, left, right);
  const V wave = from_left ? slowest : fastest;
  // Where the flow is supersonic the star state collapses onto the upwind state.
  const V speed = wave * contact > 0 ? w[n] : contact;
  const V swept = w[0] * (wave - w[n]);
  const V pressure = w[p] + swept * (speed - w[n]);
  const V scale = speed * reciprocal(wave - speed);
  const V mass = swept * scale;
  auto flux = mass * w;
  flux[0] = mass;
  flux[n] = mass * speed + pressure;
  flux[p] = (gas.energy(w) * (wave - w[n]) - w[p] * w[n] + pressure * wave) * scale;
  return flux;
}

}  // namespace squall
