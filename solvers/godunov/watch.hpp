#pragma once

#include "amr/kernels/access.hpp"
#include "solvers/gas/ideal_gas.hpp"
#include "solvers/godunov/jobs.hpp"

namespace squall {

template <class T>
SQUALL_INLINE const GasConstants<T>& constants_of(const GasJob& job) {
  if constexpr (std::is_same_v<T, double>) {
    return job.in_double;
  } else {
    return job.in_single;
  }
}

template <class Gas>
SQUALL_INLINE Gas gas_of(const GasJob& job) {
  const auto& constants = constants_of<typename Gas::Real>(job);
  return {constants.gamma, constants.gamma_minus_one, constants.heat_per_pressure};
}

/// `value` times the spacing along x over that along `axis`.
template <class V>
SQUALL_INLINE V by_aspect(const GasJob& job, int axis, V value) {
  return axis == 0 ? value : constants_of<Scalar<V>>(job).aspect[axis] * value;
}

/// Looks at the states that a thread produces, for the `StepReport`.
template <class Gas, class V>
class Watch {
 public:
  using T = typename Gas::Real;

  /// `w` is primitive. `failure(lane)` names the cell, and is called only if it is not physical.
  template <class Name>
  SQUALL_INLINE void observe(const GasJob& job, const Vec<V, Gas::count>& w, Name failure) {
    V speed = constants_of<T>(job).aspect_sum * gas_of<Gas>(job).sound_speed(w);
    SQUALL_UNROLL for (int axis = 0; axis < Gas::dimension; ++axis) {
      speed += by_aspect(job, axis, magnitude(w[1 + axis]));
    }
    // Written so that NaN fails.
    const auto good = (w[0] > 0) & (w[Gas::last] > 0) & (speed < T(1e30));
    fastest_ = greater(speed, fastest_);
    if (any(good == 0)) [[unlikely]] {
      for (int i = 0; i < static_cast<int>(sizeof(V) / sizeof(T)); ++i) {
        if (lane(good, i) == 0) atomic_max(&job.report->failure, failure(i).word());
      }
    }
  }

  /// Every thread of the warp calls this.
  SQUALL_INLINE void report(const GasJob& job) const {
    float speed = 0;
    for (int i = 0; i < static_cast<int>(sizeof(V) / sizeof(T)); ++i) {
      speed = greater(static_cast<float>(lane(fastest_, i)), speed);
    }
    speed = across_warp(speed, [](float a, float b) { return greater(a, b); });
    std::uint32_t bits = 0;
    std::memcpy(&bits, &speed, sizeof bits);
    if (leads_warp()) atomic_max(&job.report->fastest, std::uint64_t{bits});
  }

 private:
  V fastest_{};
};

}  // namespace squall
