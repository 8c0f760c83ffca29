#pragma once

#include "amr/exec/portable.hpp"

namespace squall {

/// A few numbers, or SIMD vectors, that live in registers: a cell's state, a flux, a slope.
template <class V, int N>
struct Vec {
  V values[N];  // NOLINT(modernize-avoid-c-arrays): std::array would not always be inlined.

  static constexpr int size = N;
  SQUALL_INLINE V& operator[](int i) { return values[i]; }
  SQUALL_INLINE const V& operator[](int i) const { return values[i]; }
};

/// The vector of f(0), ..., f(N - 1).
template <int N, class F>
SQUALL_INLINE auto make_vec(F f) {
  Vec<decltype(f(0)), N> result;
  SQUALL_UNROLL for (int i = 0; i < N; ++i) result[i] = f(i);
  return result;
}

template <class V, int N>
SQUALL_INLINE Vec<V, N> operator+(const Vec<V, N>& a, const Vec<V, N>& b) {
  return make_vec<N>([&](int i) SQUALL_LAMBDA { return a[i] + b[i]; });
}

template <class V, int N>
SQUALL_INLINE Vec<V, N> operator-(const Vec<V, N>& a, const Vec<V, N>& b) {
  return make_vec<N>([&](int i) SQUALL_LAMBDA { return a[i] - b[i]; });
}

template <class Factor, class V, int N>
SQUALL_INLINE Vec<V, N> operator*(Factor factor, const Vec<V, N>& a) {
  return make_vec<N>([&](int i) SQUALL_LAMBDA { return factor * a[i]; });
}

template <class Mask, class V, int N>
SQUALL_INLINE Vec<V, N> choose(Mask mask, const Vec<V, N>& a, const Vec<V, N>& b) {
  return make_vec<N>([&](int i) SQUALL_LAMBDA { return mask ? a[i] : b[i]; });
}

template <int Value>
struct Constant {
  SQUALL_INLINE constexpr operator int() const { return Value; }  // NOLINT(*-explicit-*)
  static constexpr int value = Value;
};

/// Calls `f` with each axis as a compile-time constant.
template <int Dim, class F>
SQUALL_INLINE void for_axes(F f) {
  f(Constant<0>{});
  if constexpr (Dim > 1) f(Constant<1>{});
  if constexpr (Dim > 2) f(Constant<2>{});
}

}  // namespace squall
