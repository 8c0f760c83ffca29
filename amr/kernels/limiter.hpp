#pragma once

#include "amr/exec/kernel.hpp"

namespace squall {

/// Half the monotonised-central slope (van Leer 1977) of the differences below and above a cell.
template <class V>
SQUALL_INLINE V half_central_slope(V below, V above) {
  const V size = lesser(lesser(magnitude(below), magnitude(above)),
                        Scalar<V>(0.25) * magnitude(below + above));
  return opposite_signs(below, above) ? V{} : with_sign(size, below);
}

/// Half of van Leer's (1974) harmonic slope.
template <class V>
SQUALL_INLINE V half_harmonic_slope(V below, V above) {
  const V product = below * above;
  return product > 0 ? product * reciprocal(below + above) : V{};
}

template <class V>
SQUALL_INLINE V minmod(V a, V b) {
  return opposite_signs(a, b) ? V{} : with_sign(lesser(magnitude(a), magnitude(b)), a);
}

}  // namespace squall
