// Conserved states are (density, momentum, energy), primitive ones (density, velocity, pressure).
#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"

namespace squall {

template <class T, int Dim>
struct IdealGas {
  using Real = T;
  static constexpr int dimension = Dim;
  static constexpr int count = Dim + 2;
  /// Where the energy or the pressure is.
  static constexpr int last = Dim + 1;
  template <class V>
  using State = Vec<V, count>;

  T gamma;
  T gamma_minus_one;
  T heat_per_pressure;  ///< 1 / (gamma - 1)

  /// The product of the vector parts of two states.
  template <class V>
  static SQUALL_INLINE V dot(const State<V>& a, const State<V>& b) {
    V sum = a[1] * b[1];
    SQUALL_UNROLL for (int i = 2; i <= Dim; ++i) sum += a[i] * b[i];
    return sum;
  }

  template <class V>
  [[nodiscard]] SQUALL_INLINE State<V> primitive(const State<V>& u) const {
    State<V> w = reciprocal(u[0]) * u;
    w[0] = u[0];
    w[last] = gamma_minus_one * (u[last] - T(0.5) * dot(u, w));
    return w;
  }

  template <class V>
  [[nodiscard]] SQUALL_INLINE V energy(const State<V>& w) const {
    return heat_per_pressure * w[last] + T(0.5) * w[0] * dot(w, w);
  }

  template <class V>
  [[nodiscard]] SQUALL_INLINE State<V> conserved(const State<V>& w) const {
    State<V> u = w[0] * w;
    u[0] = w[0];
    u[last] = energy(w);
    return u;
  }

  template <class V>
  [[nodiscard]] SQUALL_INLINE V sound_speed(const State<V>& w) const {
    return root_of_ratio(gamma * w[last], w[0]);
  }

  /// The flux along `Axis` of a primitive state `w` with the conserved form `u`.
  template <int Axis, class V>
  static SQUALL_INLINE State<V> flux(const State<V>& w, const State<V>& u) {
    State<V> f = w[1 + Axis] * u;
    f[1 + Axis] += w[last];
    f[last] += w[1 + Axis] * w[last];
    return f;
  }

  /// Of a primitive state. NaN is not positive.
  template <class V>
  static SQUALL_INLINE auto is_positive(const State<V>& w) {
    return (w[0] > 0) & (w[last] > 0);
  }

  /// Of a conserved state: its internal energy times its density.
  template <class V>
  static SQUALL_INLINE V heat_times_density(const State<V>& u) {
    return u[0] * u[last] - T(0.5) * dot(u, u);
  }

  /// Whether a conserved state has more than a tenth of its parent's density and heat.
  static SQUALL_INLINE bool resembles(const State<T>& child, const State<T>& parent) {
    constexpr T part = T(0.1);
    return (child[0] > part * parent[0]) &
           (heat_times_density(child) * parent[0] > part * heat_times_density(parent) * child[0]);
  }
};

}  // namespace squall
