// What the end of a projection does in every cell, near a body or not.
#pragma once

#include "solvers/projection/kernels/fluid_patch.hpp"

namespace squall {

template <class T>
class PressureUpdate {
 public:
  SQUALL_INLINE explicit PressureUpdate(const CorrectionJob& job)
      : lag_(static_cast<T>(job.projection.lag)),
        per_dt_(static_cast<T>(job.projection.dt > 0 ? 1 / job.projection.dt : 0)),
        viscosity_(static_cast<T>(job.viscosity)),
        extrapolation_(static_cast<T>(job.extrapolation)) {}

  [[nodiscard]] SQUALL_INLINE bool is_step() const { return per_dt_ > 0; }

  /// The time step times the change in the pressure.
  template <class V>
  [[nodiscard]] SQUALL_INLINE V impulse(V potential, V pressure) const {
    return potential - lag_ * pressure;
  }

  /// The new pressure and the latest. `removed` is the Laplacian of the impulse; `latest` is the
  /// old one, which only a projection that is no step needs.
  template <class V>
  [[nodiscard]] SQUALL_INLINE Vec<V, 2> pressures(V potential, V pressure, V removed,
                                                  V latest) const {
    if (!is_step()) return {{pressure, latest}};
    // The second term is the rotational form's. Without it the pressure of a very viscous flow
    // would take ever more steps to settle.
    const V change = per_dt_ * impulse(potential, pressure) - viscosity_ * removed;
    return {{pressure + change, pressure + change + extrapolation_ * change}};
  }

 private:
  T lag_;
  T per_dt_;
  T viscosity_;
  T extrapolation_;
};

/// Gathers what is `Seen` in a thread's cells.
template <class T, int Dim, class V>
class CorrectionWatch {
 public:
  SQUALL_INLINE explicit CorrectionWatch(const CorrectionJob& job)
      : per_speed_(static_cast<T>(1 / job.speed_unit)) {}

  template <class Mask>
  SQUALL_INLINE void observe(const FluidPatch<T, Dim>& patch, const Vec<V, Dim>& velocity,
                             const Vec<V, Dim>& old, V divergence, Mask counts) {
    V change{};
    V signal{};
    V square{};
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      const V difference = per_speed_ * (velocity[axis] - old[axis]);
      change += difference * difference;
      signal += patch.per_spacing[axis] * magnitude(velocity[axis]);
      square += (per_speed_ * velocity[axis]) * (per_speed_ * velocity[axis]);
    });
    squared_change_ += counts ? change : V{};
    observe_signal(counts ? signal : V{});
    square_ = greater(square_, counts ? square : V{});
    divergence_ = greater(divergence_, counts ? magnitude(divergence) : V{});
  }
  SQUALL_INLINE void observe_signal(V signal) { signal_ = greater(signal_, signal); }

  /// Every thread of the warp calls this.
  SQUALL_INLINE void report(const CorrectionJob& job, const FluidPatch<T, Dim>& patch,
                            int item) const {
    T finest = patch.per_spacing[0];
    for_axes<Dim>([&](auto axis)
                      SQUALL_LAMBDA { finest = greater(finest, patch.per_spacing[axis]); });
    add_to_sum(job.tally, item, static_cast<int>(Seen::velocity_change),
               patch.volume() *
                   widened(in_lanes(squared_change_), [](double a, double b) { return a + b; }));
    tally_maximum(job.tally, item, Seen::signal, in_lanes(signal_));
    tally_maximum(job.tally, item, Seen::squared_speed, in_lanes(square_));
    tally_maximum(job.tally, item, Seen::divergence, in_lanes(divergence_) / finest);
  }

 private:
  static SQUALL_INLINE Lanes<T> in_lanes(V values) {
    if constexpr (std::is_same_v<V, Lanes<T>>) {
      return values;
    } else {
      Lanes<T> lanes{};
      set_lane(lanes, 0, values);
      return lanes;
    }
  }

  T per_speed_;
  V squared_change_{};
  V signal_{};
  V square_{};
  V divergence_{};
};

}  // namespace squall
