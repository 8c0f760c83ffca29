#pragma once

#include "amr/exec/portable.hpp"

namespace squall {

/// The slope at `i` of the `count` values that `value(j)` gives. It reads no halo, so what is
/// interpolated with it is ready in one round of messages.
template <class Value>
SQUALL_INLINE auto slope_within(int i, int count, Value value) {
  using T = decltype(value(0));
  if (count == 2) return value(1) - value(0);
  if (i > 0 && i < count - 1) return T(0.5) * (value(i + 1) - value(i - 1));
  const int inward = i == 0 ? 1 : -1;
  const T slope = 2 * (value(i + inward) - value(i)) - T(0.5) * (value(i + 2 * inward) - value(i));
  return i == 0 ? slope : -slope;
}

/// The ghost cell of the finer side of a level jump that makes its gradient the coarser side's
/// on average. `coarse` is the coarse cell's value, interpolated along the face.
template <class T>
SQUALL_INLINE T ghost_for_gradient(T coarse, T first, T second) {
  return first + T(0.5) * (coarse - T(0.5) * (first + second));
}

}  // namespace squall
