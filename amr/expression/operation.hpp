// What each operation of an expression computes, for the host and for kernels.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "amr/exec/portable.hpp"

namespace squall {

// clang-format off
enum class Operation : std::uint8_t {
  // No operand.
  constant, input, symbol,
  // One operand.
  negate, logical_not, abs, sign, floor, ceil, round, sqrt, cbrt, exp, log, log2, log10,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, erf, unit_noise, output,
  // Two operands. Comparisons give 0 or 1; `mod` has the sign of its divisor.
  add, subtract, multiply, divide, power, mod, atan2, min, max,
  less, less_equal, equal, not_equal, logical_and, logical_or, hash,
  // Three: condition, then, else.
  select
};
// clang-format on

SQUALL_SHARED constexpr int operand_count(Operation operation) {
  if (operation < Operation::negate) return 0;
  if (operation < Operation::add) return 1;
  return operation < Operation::select ? 2 : 3;
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
SQUALL_SHARED std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

SQUALL_SHARED std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// Mixes two numbers into a whole number below 2^53. Adding zero makes -0 and 0 agree.
SQUALL_SHARED double hash_pair(double a, double b) {
  const std::uint64_t first = scramble(bits_of(a + 0.0) + 0x9e3779b97f4a7c15ULL);
  return static_cast<double>(scramble(first ^ bits_of(b + 0.0)) >> 11);
}

/// Has the sign of `b`, which `a - b * floor(a / b)` loses where the quotient rounds up.
SQUALL_SHARED double floored_remainder(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/// Calls `use` with the function of three numbers that `operation` stands for. The choice is made
/// outside the caller's loop over points, which can then be vectorised.
template <class Use>
SQUALL_SHARED void with_function(Operation operation, Use use) {
#define SQUALL_OPERATION(name, value)                                   \
  case Operation::name:                                                 \
    return use([]([[maybe_unused]] double a, [[maybe_unused]] double b, \
                  [[maybe_unused]] double c) { return static_cast<double>(value); })
  switch (operation) {
    SQUALL_OPERATION(negate, -a);
    SQUALL_OPERATION(logical_not, a == 0);
    SQUALL_OPERATION(abs, std::fabs(a));
    SQUALL_OPERATION(sign, a > 0 ? 1 : (a < 0 ? -1 : a));
    SQUALL_OPERATION(floor, std::floor(a));
    SQUALL_OPERATION(ceil, std::ceil(a));
    SQUALL_OPERATION(round, std::round(a));
    SQUALL_OPERATION(sqrt, std::sqrt(a));
    SQUALL_OPERATION(cbrt, std::cbrt(a));
    SQUALL_OPERATION(exp, std::exp(a));
    SQUALL_OPERATION(log, std::log(a));
    SQUALL_OPERATION(log2, std::log2(a));
    SQUALL_OPERATION(log10, std::log10(a));
    SQUALL_OPERATION(sin, std::sin(a));
    SQUALL_OPERATION(cos, std::cos(a));
    SQUALL_OPERATION(tan, std::tan(a));
    SQUALL_OPERATION(asin, std::asin(a));
    SQUALL_OPERATION(acos, std::acos(a));
    SQUALL_OPERATION(atan, std::atan(a));
    SQUALL_OPERATION(sinh, std::sinh(a));
    SQUALL_OPERATION(cosh, std::cosh(a));
    SQUALL_OPERATION(tanh, std::tanh(a));
    SQUALL_OPERATION(asinh, std::asinh(a));
    SQUALL_OPERATION(acosh, std::acosh(a));
    SQUALL_OPERATION(atanh, std::atanh(a));
    SQUALL_OPERATION(erf, std::erf(a));
    SQUALL_OPERATION(unit_noise, a * 0x1p-52 - 1);
    SQUALL_OPERATION(add, a + b);
    SQUALL_OPERATION(subtract, a - b);
    SQUALL_OPERATION(multiply, a * b);
    SQUALL_OPERATION(divide, a / b);
    SQUALL_OPERATION(power, std::pow(a, b));
    SQUALL_OPERATION(mod, floored_remainder(a, b));
    SQUALL_OPERATION(atan2, std::atan2(a, b));
    // Unlike fmin and fmax, these pass a NaN on, so that it is reported.
    SQUALL_OPERATION(min, a < b || std::isnan(a) ? a : b);
    SQUALL_OPERATION(max, a > b || std::isnan(a) ? a : b);
    SQUALL_OPERATION(less, a < b);
    SQUALL_OPERATION(less_equal, a <= b);
    SQUALL_OPERATION(equal, a == b);
    SQUALL_OPERATION(not_equal, a != b);
    SQUALL_OPERATION(logical_and, a != 0 && b != 0);
    SQUALL_OPERATION(logical_or, a != 0 || b != 0);
    SQUALL_OPERATION(hash, hash_pair(a, b));
    SQUALL_OPERATION(select, a != 0 ? b : c);
    default:
      return;
  }
#undef SQUALL_OPERATION
}

SQUALL_SHARED double compute(Operation operation, double a, double b, double c) {
  double result = 0;
  with_function(operation, [&](auto function) { result = function(a, b, c); });
  return result;
}

}  // namespace squall
