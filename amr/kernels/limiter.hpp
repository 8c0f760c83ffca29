#pragma once

#include "amr/exec/kernel.hpp"

namespace squall {

/// Half the monotonised-central slope (van Leer 1977) of the differences below and above a cell.
template <class V>
SQUALL_INLINE V half_central_slope(V below, V above) {
  const V slope = smallest(below, above, Scalar<V>(0.25) * (below + above));
  return opposite_signs(below, above) ? V{} : slope;
}

/// Half of van Leer's (1974) harmonic slope.
template <class V>
SQUALL_INLINE V half_harmonic_slope(V below, V above) {
  const V product = below * above;
  const V slope = product * reciprocal(below + above);
  return product > 0 ? slope : V{};
}

template <class V>
SQUALL_INLINE V minmod(V a, V b) {
  const V nearer = smallest(a, b);
  return opposite_signs(a, b) ? V{} : nearer;
}

}  // namespace squall
