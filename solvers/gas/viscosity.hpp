#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "solvers/gas/transport.hpp"

namespace squall {

template <class T, class V>
SQUALL_INLINE V relative_viscosity(const Transport<T>& transport, V temperature) {
  if (transport.sutherland_scale == 0) return V{} + 1;
  return transport.sutherland_scale * temperature * root_of_ratio(temperature, V{} + 1) *
         reciprocal(temperature + transport.sutherland_constant);
}

/// The derivative of the viscosity's logarithm by the temperature, under Sutherland's law.
template <class T, class V>
SQUALL_INLINE V viscosity_growth(const Transport<T>& transport, V temperature) {
  return T(1.5) * reciprocal(temperature) - reciprocal(temperature + transport.sutherland_constant);
}

/// The Newtonian stress over the viscosity. `along` is the derivative of velocity component i along
/// axis j, `across` that of j along i.
template <class V>
SQUALL_INLINE V stress(bool is_normal, V along, V across, V divergence) {
  return is_normal ? along + across - Scalar<V>(2.0 / 3) * divergence : along + across;
}

}  // namespace squall
