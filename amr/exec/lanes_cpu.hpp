// SIMD vectors as wide as the processor's, in the vector extension that GCC and Clang share.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "amr/exec/portable.hpp"

namespace squall {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class T, int Bytes = vector_bytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using)
};

template <class T>
using Lanes = typename VectorOf<T>::Type;

template <class T>
inline constexpr int lane_count = vector_bytes / sizeof(T);

template <class V>
inline constexpr bool is_vector = !std::is_arithmetic_v<V>;

template <class V>
SQUALL_INLINE auto lane(V values, [[maybe_unused]] int index) {
  if constexpr (is_vector<V>) {
    return values[index];
  } else {
    return values;
  }
}

/// The type of one lane.
template <class V>
using Scalar = decltype(lane(V{}, 0));

template <class V>
SQUALL_INLINE void set_lane(V& values, [[maybe_unused]] int index, Scalar<V> value) {
  if constexpr (is_vector<V>) {
    values[index] = value;
  } else {
    values = value;
  }
}

template <class T>
SQUALL_INLINE Lanes<T> load(const T* from) {
  Lanes<T> values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class T>
SQUALL_INLINE void store(T* to, Lanes<T> values) {
  std::memcpy(to, &values, sizeof values);
}

/// Loads memory that nothing writes during this launch.
template <class T>
SQUALL_INLINE Lanes<T> load_constant(const T* from) {
  return load(from);
}

/// These two are for device memory that is used once, and should not displace what is cached.
template <class T>
SQUALL_INLINE Lanes<T> load_result(const T* from) {
  return load(from);
}
template <class T>
SQUALL_INLINE void store_result(T* to, Lanes<T> values) {
  store(to, values);
}

template <class T>
SQUALL_INLINE Lanes<double> load_as_double(const T* from) {
  typename VectorOf<T, lane_count<double> * sizeof(T)>::Type values;
  std::memcpy(&values, from, sizeof values);
  return __builtin_convertvector(values, Lanes<double>);
}

template <class Mask>
SQUALL_INLINE bool any(Mask mask) {
  if constexpr (is_vector<Mask>) {
    std::uint64_t bits = 0;
    const auto words = __builtin_bit_cast(Lanes<std::uint64_t>, mask);
    SQUALL_UNROLL for (int i = 0; i < lane_count<std::uint64_t>; ++i) bits |= words[i];
    return bits != 0;
  } else {
    return mask;
  }
}

/// The bits of `values` as signed integers.
template <class V>
SQUALL_INLINE auto as_integers(V values) {
  using Integer = std::conditional_t<sizeof(Scalar<V>) == 8, std::int64_t, std::int32_t>;
  return __builtin_bit_cast(std::conditional_t<is_vector<V>, Lanes<Integer>, Integer>, values);
}

template <class V>
SQUALL_INLINE V magnitude(V values) {
  return __builtin_bit_cast(V, as_integers(values) & ~as_integers(-V{}));
}

/// `size`, which is not negative, with the sign of `sign`.
template <class V>
SQUALL_INLINE V with_sign(V size, V sign) {
  return __builtin_bit_cast(V, as_integers(size) | (as_integers(sign) & as_integers(-V{})));
}

/// Where either number is NaN, these two may give the other.
template <class V>
SQUALL_INLINE V lesser(V a, V b) {
  return a < b ? a : b;
}

template <class V>
SQUALL_INLINE V greater(V a, V b) {
  return a > b ? a : b;
}

/// The number nearest to zero, if all have one sign.
template <class V, class... More>
SQUALL_INLINE V smallest(V first, More... more) {
  V size = magnitude(first);
  ((size = lesser(size, magnitude(more))), ...);
  return with_sign(size, first);
}

/// Compares sign bits: unlike a product, that cannot underflow.
template <class V>
SQUALL_INLINE auto opposite_signs(V a, V b) {
  return (as_integers(a) ^ as_integers(b)) < 0;
}

template <class V>
SQUALL_INLINE auto either_negative(V a, V b) {
  return (as_integers(a) | as_integers(b)) < 0;
}

template <class V>
SQUALL_INLINE V square_root(V values) {
  if constexpr (is_vector<V>) {
    V roots = values;
#pragma omp simd
    for (int i = 0; i < lane_count<Scalar<V>>; ++i) roots[i] = std::sqrt(values[i]);
    return roots;
  } else {
    return std::sqrt(values);
  }
}

template <class V>
SQUALL_INLINE V reciprocal(V values) {
  return Scalar<V>{1} / values;
}

/// The square root of a / b, for positive a and b.
template <class V>
SQUALL_INLINE V root_of_ratio(V a, V b) {
  return square_root(a / b);
}

}  // namespace squall
