#pragma once

#include <limits>

#include "amr/kernels/access.hpp"
#include "solvers/gas/ideal_gas.hpp"
#include "solvers/gas/viscosity.hpp"
#include "solvers/godunov/jobs.hpp"

namespace squall {

/// Calls `choose` with a gas of the chosen precision and dimension.
template <class Choose>
auto for_gas(const KernelChoice& choice, Choose choose) {
  return for_precision(choice.precision, [&]<class T>(T) {
    return for_dimension(choice.dimension,
                         [&](auto dim) { return choose(IdealGas<T, decltype(dim)::value>{}); });
  });
}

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

template <class T>
SQUALL_INLINE T viscosity_over_dx(const GasJob& job, int level) {
  return static_cast<T>(job.viscosity_over_dx * (1 << level));
}

/// Whether a scalar's `amount` in gas of that `density` lies out of bounds, beyond round-off.
template <class V>
SQUALL_INLINE auto strays(const ScalarBounds& bounds, V amount, V density) {
  using T = Scalar<V>;
  const double slack = 64 * std::numeric_limits<T>::epsilon() * (bounds.upper - bounds.lower);
  return ((amount >= static_cast<T>(bounds.lower - slack) * density) &
          (amount <= static_cast<T>(bounds.upper + slack) * density)) == 0;
}

/// How a kernel's signal speed is made; the first two spare a hot kernel the choice. The scheme
/// at walls needs the sum over the axes to stay under 1, whatever the job's own scheme allows.
enum class Signal { sum, by_axis, as_job_says, at_walls };

/// Looks at the states that a thread produces, for the `StepReport`.
template <class Gas, class V, Signal Kind = Signal::as_job_says>
class Watch {
 public:
  using T = typename Gas::Real;

  /// Returns which lanes of the primitive state `w`, on `level`, are not physical.
  SQUALL_INLINE auto observe(const GasJob& job, const Vec<V, Gas::count>& w, int level) {
    const V speed = signal_speed(job, w, level);
    const auto good = Gas::is_positive(w) & (speed < T(1e30));
    fastest_ = good & (speed > fastest_) ? speed : fastest_;
    return good == 0;
  }

  /// Every thread of the warp calls this.
  SQUALL_INLINE void report(const GasJob& job) const {
    double speed = 0;
    for (int i = 0; i < lanes_in<V>; ++i)
      speed = greater(static_cast<double>(lane(fastest_, i)), speed);
    const std::uint64_t bits = largest_in_warp(bits_of(speed));
    if (leads_warp()) atomic_max(&job.report->fastest, bits);
  }

 private:
  static SQUALL_INLINE V signal_speed(const GasJob& job, const Vec<V, Gas::count>& w, int level) {
    const GasConstants<T>& constants = constants_of<T>(job);
    const V sound = gas_of<Gas>(job).sound_speed(w);
    V flow = magnitude(w[1]);
    V speed = flow + sound;
    SQUALL_UNROLL for (int axis = 1; axis < Gas::dimension; ++axis) {
      flow += by_aspect(job, axis, magnitude(w[1 + axis]));
      speed = greater(by_aspect(job, axis, magnitude(w[1 + axis]) + sound), speed);
    }
    if constexpr (Kind == Signal::by_axis) return speed;
    const V sum = flow + constants.aspect_sum * sound;
    const V least =
        Kind == Signal::at_walls ? constants.cfl_limit * sum : constants.advective_signal * flow;
    speed = Kind != Signal::sum && job.signal_by_axis ? greater(least, speed) : sum;
    if (Kind != Signal::sum && job.viscosity_over_dx > 0) {
      const V volume = reciprocal(w[0]);
      speed += constants.diffusive_signal * viscosity_over_dx<T>(job, level) * volume *
               relative_viscosity(constants.transport, w[Gas::last] * volume);
    }
    return speed;
  }

  V fastest_{};
};

SQUALL_INLINE void report_failure(const GasJob& job, int cause, int patch, int cell) {
  atomic_max(&job.report->failure, Failure{job.mesh.tick, cause, patch, cell}.word());
}

/// For a later `MendJob`.
SQUALL_INLINE void report_trouble(const GasJob& job, int patch) {
  atomic_raise_flag(job.troubled + patch);
}

}  // namespace squall
