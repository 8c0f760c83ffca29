// Interval arithmetic. NaN is tracked because conditions such as `y < sqrt(1 - x^2)` rely on it.
#include "amr/expression/interval.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace squall {
namespace {

using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Interval anything{-infinity, infinity, true};
constexpr Interval nothing{infinity, -infinity};
constexpr Interval only_nan{infinity, -infinity, true};

Interval exactly(double value) { return std::isnan(value) ? only_nan : Interval{value, value}; }

Interval joined(const Interval& a, const Interval& b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper), a.has_nan || b.has_nan};
}

Interval truth(bool may_be_true, bool may_be_false) {
  return {may_be_false ? 0.0 : 1.0, may_be_true ? 1.0 : 0.0};
}

bool is_unbounded(const Interval& a) { return std::isinf(a.lower) || std::isinf(a.upper); }

/// For an operation that is monotonic in each operand over the intervals.
Interval from_corners(Operation operation, const Interval& a, const Interval& b = {0, 0}) {
  Interval result = nothing;
  for (const double x : {a.lower, a.upper}) {
    for (const double y : {b.lower, b.upper}) {
      result = joined(result, exactly(compute(operation, x, y, 0)));
    }
  }
  return result.has_nan ? anything : result;
}

/// The same, for an operation that gives NaN unless `a` lies in `domain`.
Interval within(const Interval& domain, Operation operation, const Interval& a,
                const Interval& b = {0, 0}) {
  if (domain.holds(a.lower) && domain.holds(a.upper)) return from_corners(operation, a, b);
  const Interval part{std::max(a.lower, domain.lower), std::min(a.upper, domain.upper)};
  return joined(part.has_numbers() ? from_corners(operation, part, b) : nothing, only_nan);
}

Interval absolute(const Interval& a) {
  const Interval ends = from_corners(Operation::abs, a);
  return {a.holds(0) ? 0 : ends.lower, ends.upper};
}

/// Whether `a` holds `phase` plus a multiple of `period`.
bool passes(const Interval& a, double phase, double period) {
  return std::ceil((a.lower - phase) / period) <= std::floor((a.upper - phase) / period);
}

Interval wave(Operation operation, const Interval& a, double crest) {
  if (is_unbounded(a)) return {-1, 1, true};
  const Interval ends = from_corners(operation, a);
  return {passes(a, crest + pi, 2 * pi) ? -1 : ends.lower,
          passes(a, crest, 2 * pi) ? 1 : ends.upper};
}

Interval power(const Interval& base, const Interval& exponent) {
  if (!exponent.is_point()) {
    return base.lower > 0 ? from_corners(Operation::power, base, exponent) : anything;
  }
  const double parity = std::abs(std::fmod(exponent.lower, 2));
  if (parity == 0) return from_corners(Operation::power, absolute(base), exponent);
  if (parity != 1) {
    const bool is_plain = !is_unbounded(exponent) && base.lower > -infinity;
    return is_plain ? within({0, infinity}, Operation::power, base, exponent) : anything;
  }
  const bool has_pole = exponent.lower < 0 && base.holds(0);
  return has_pole ? anything : from_corners(Operation::power, base, exponent);
}

Interval modulo(const Interval& a, const Interval& b) {
  if (b.holds(0) || is_unbounded(a)) return joined(joined(b, exactly(0)), only_nan);
  const bool is_one_tooth = b.is_point() && !passes(a, 0, std::abs(b.lower));
  return is_one_tooth ? from_corners(Operation::mod, a, b) : joined(b, exactly(0));
}

/// The results for the numbers in `a` and `b`, which both have some.
Interval on_numbers(Operation operation, const Interval& a, const Interval& b) {
  const bool may_equal = a.lower <= b.upper && b.lower <= a.upper;
  const bool may_differ = !a.is_point() || !b.is_point() || !may_equal;
  switch (operation) {
    case Operation::abs:
    case Operation::cosh:
      return from_corners(operation, absolute(a));
    case Operation::sqrt:
    case Operation::log:
    case Operation::log2:
    case Operation::log10:
      return within({0, infinity}, operation, a);
    case Operation::asin:
    case Operation::acos:
    case Operation::atanh:
      return within({-1, 1}, operation, a);
    case Operation::acosh:
      return within({1, infinity}, operation, a);
    case Operation::sin:
      return wave(operation, a, pi / 2);
    case Operation::cos:
      return wave(operation, a, 0);
    case Operation::tan:
      return passes(a, pi / 2, pi) ? anything : from_corners(operation, a);
    case Operation::multiply:
      if ((a.holds(0) && is_unbounded(b)) || (b.holds(0) && is_unbounded(a))) return anything;
      return from_corners(operation, a, b);
    case Operation::divide:
      return b.holds(0) ? anything : from_corners(operation, a, b);
    case Operation::power:
      return power(a, b);
    case Operation::mod:
      return modulo(a, b);
    case Operation::atan2:
      return a.holds(0) && b.lower <= 0 ? Interval{-pi, pi} : from_corners(operation, a, b);
    case Operation::equal:
      return truth(may_equal, may_differ);
    case Operation::not_equal:
      return truth(may_differ, may_equal);
    default:
      return from_corners(operation, a, b);
  }
}

/// The results when an operand is NaN.
Interval on_nan(Operation operation) {
  if (operation == Operation::power) return {1, 1, true};  // as in pow(NaN, 0)
  return exactly(compute(operation, NAN, NAN, 0));
}

Interval apply(Operation operation, const Interval& a, const Interval& b, const Interval& c) {
  switch (operation) {
    case Operation::hash:
      return {0, 0x1p53};
    case Operation::logical_not:
      return truth(a.may_be_false(), a.may_be_true());
    case Operation::logical_and:
      return truth(a.may_be_true() && b.may_be_true(), a.may_be_false() || b.may_be_false());
    case Operation::logical_or:
      return truth(a.may_be_true() || b.may_be_true(), a.may_be_false() && b.may_be_false());
    case Operation::select:
      return joined(a.may_be_true() ? b : nothing, a.may_be_false() ? c : nothing);
    default:
      return joined(a.has_numbers() && b.has_numbers() ? on_numbers(operation, a, b) : nothing,
                    a.has_nan || b.has_nan ? on_nan(operation) : nothing);
  }
}

Interval square(const Interval& a) {
  if (!a.has_numbers()) return a;
  const Interval size = absolute(a);
  return {size.lower * size.lower, size.upper * size.upper, a.has_nan};
}

}  // namespace

Interval bounds_of(const Program& program, const std::array<Interval, 3>& position, double time) {
  std::array<Interval, machine_registers> registers{};
  Interval result = anything;
  for (const Instruction& step : program.instructions()) {
    const auto [a, b, c] = step.operands;
    Interval& target = registers[step.target];
    if (step.operation == Operation::output) {
      result = registers[a];
    } else if (step.operation == Operation::input) {
      target = step.port < time_input ? position[step.port] : exactly(time);
    } else if (step.operation == Operation::constant) {
      target = exactly(step.constant);
    } else if (step.operation == Operation::multiply && a == b) {
      target = square(registers[a]);
    } else {
      const Interval second = operand_count(step.operation) > 1 ? registers[b] : exactly(0);
      target = apply(step.operation, registers[a], second, registers[c]);
    }
  }
  return result;
}

}  // namespace squall
