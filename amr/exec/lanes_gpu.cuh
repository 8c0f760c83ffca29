// A GPU thread has one lane. See lanes_cpu.hpp for what each function means.
#pragma once

#include "amr/exec/portable.hpp"

namespace squall {

template <class T>
using Lanes = T;
template <class V>
using Scalar = V;
template <class T>
inline constexpr int lane_count = 1;
template <class V>
inline constexpr bool is_vector = false;

template <class V>
SQUALL_INLINE V lane(V value, int /*index*/) {
  return value;
}

template <class V>
SQUALL_INLINE void set_lane(V& values, int /*index*/, V value) {
  values = value;
}

template <class T>
SQUALL_INLINE T load(const T* from) {
  return *from;
}

template <class T>
SQUALL_INLINE void store(T* to, T value) {
  *to = value;
}

template <class T>
SQUALL_INLINE T load_constant(const T* from) {
  return __ldg(from);
}

template <class T>
SQUALL_INLINE T load_result(const T* from) {
  return __ldcg(from);
}

template <class T>
SQUALL_INLINE void store_result(T* to, T value) {
  __stcg(to, value);
}

template <class T>
SQUALL_INLINE double load_as_double(const T* from) {
  return __ldg(from);
}

SQUALL_INLINE bool any(bool mask) { return mask; }

template <class T>
SQUALL_INLINE T magnitude(T value) {
  return fabs(value);
}

template <class T>
SQUALL_INLINE T with_sign(T size, T sign) {
  return copysign(size, sign);
}

template <class V>
SQUALL_INLINE V lesser(V a, V b) {
  return a < b ? a : b;
}

template <class V>
SQUALL_INLINE V greater(V a, V b) {
  return a > b ? a : b;
}

// Only single precision has an instruction for these.
SQUALL_INLINE float lesser(float a, float b) { return fminf(a, b); }
SQUALL_INLINE float greater(float a, float b) { return fmaxf(a, b); }

template <class T, class... More>
SQUALL_INLINE T smallest(T first, More... more) {
  if constexpr (sizeof(T) == 8) {
    ((first = fabs(more) < fabs(first) ? more : first), ...);
    return first;
  } else {
    T size = fabs(first);
    ((size = fminf(size, fabs(more))), ...);
    return copysign(size, first);
  }
}

// Integer instructions spare the double-precision units, which are the bottleneck.
SQUALL_INLINE int sign_word(double value) { return __double2hiint(value); }
SQUALL_INLINE int sign_word(float value) { return __float_as_int(value); }

template <class T>
SQUALL_INLINE bool opposite_signs(T a, T b) {
  return (sign_word(a) ^ sign_word(b)) < 0;
}

template <class T>
SQUALL_INLINE bool either_negative(T a, T b) {
  return (sign_word(a) | sign_word(b)) < 0;
}

template <class T>
SQUALL_INLINE T square_root(T value) {
  return sqrt(value);
}

// The hardware's seed and a third-order correction come within an ulp or two, without the branch
// that the library takes for subnormal numbers.
SQUALL_INLINE double reciprocal(double value) {
  double seed;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(value));
  const double error = fma(-value, seed, 1.0);
  return fma(seed, fma(error, error, error), seed);
}
SQUALL_INLINE float reciprocal(float value) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

SQUALL_INLINE double root_of_ratio(double a, double b) {
  const double product = a * b;
  double seed;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(product));
  const double error = fma(-product * seed, seed, 1.0);
  return a * fma(seed * error, fma(0.375, error, 0.5), seed);
}
SQUALL_INLINE float root_of_ratio(float a, float b) {
  float inverse_root;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse_root) : "f"(a * b));
  return a * inverse_root;
}

}  // namespace squall
