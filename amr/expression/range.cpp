// Interval arithmetic.
#include "amr/expression/range.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace squall {
namespace {

using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Range anything{-infinity, infinity};

Range hull(std::initializer_list<double> values) {
  if (std::any_of(values.begin(), values.end(), [](double v) { return std::isnan(v); }))
    return anything;
  return {std::min(values), std::max(values)};
}

Range truth(bool surely, bool possibly) { return {surely ? 1.0 : 0.0, possibly ? 1.0 : 0.0}; }
bool surely(const Range& a) { return !a.holds(0); }
bool possibly(const Range& a) { return a.lower != 0 || a.upper != 0; }

/// For an operation that is monotonic in each operand over the ranges.
Range from_corners(Operation operation, const Range& a, const Range& b = {0, 0}) {
  const auto at = [&](double x, double y) { return compute(operation, x, y, 0); };
  return hull(
      {at(a.lower, b.lower), at(a.lower, b.upper), at(a.upper, b.lower), at(a.upper, b.upper)});
}

Range absolute(const Range& a) {
  const Range ends = from_corners(Operation::abs, a);
  return {a.holds(0) ? 0 : ends.lower, ends.upper};
}

/// Whether `a` holds `phase` plus a multiple of `period`.
bool passes(const Range& a, double phase, double period) {
  return std::ceil((a.lower - phase) / period) <= std::floor((a.upper - phase) / period);
}

Range wave(Operation operation, const Range& a, double crest) {
  const Range ends = from_corners(operation, a);
  return {passes(a, crest + pi, 2 * pi) ? -1 : ends.lower,
          passes(a, crest, 2 * pi) ? 1 : ends.upper};
}

Range power(const Range& base, const Range& exponent) {
  if (exponent.is_point() && std::fmod(exponent.lower, 2) == 0) {
    return from_corners(Operation::power, absolute(base), exponent);
  }
  if (base.lower < 0 && (!exponent.is_point() || exponent.lower < 0)) return anything;
  return from_corners(Operation::power, base, exponent);
}

Range apply(Operation operation, const Range& a, const Range& b, const Range& c) {
  const bool overlap = a.lower <= b.upper && b.lower <= a.upper;
  const bool same_point = a.is_point() && b.is_point() && overlap;
  switch (operation) {
    case Operation::abs:
    case Operation::cosh:
      return from_corners(operation, absolute(a));
    case Operation::sqrt:
      return from_corners(operation, {std::max(a.lower, 0.0), a.upper});
    case Operation::sin:
      return wave(operation, a, pi / 2);
    case Operation::cos:
      return wave(operation, a, 0);
    case Operation::tan:
      return passes(a, pi / 2, pi) ? anything : from_corners(operation, a);
    case Operation::hash:
      return {0, 0x1p53};
    case Operation::divide:
      return b.holds(0) ? anything : from_corners(operation, a, b);
    case Operation::power:
      return power(a, b);
    case Operation::mod:
      if (b.is_point() && !passes(a, 0, std::abs(b.lower))) return from_corners(operation, a, b);
      return hull({0, b.lower, b.upper});
    case Operation::atan2:
      return a.holds(0) && b.lower <= 0 ? Range{-pi, pi} : from_corners(operation, a, b);
    case Operation::equal:
      return truth(same_point, overlap);
    case Operation::not_equal:
      return truth(!overlap, !same_point);
    case Operation::logical_not:
      return truth(!possibly(a), !surely(a));
    case Operation::logical_and:
      return truth(surely(a) && surely(b), possibly(a) && possibly(b));
    case Operation::logical_or:
      return truth(surely(a) || surely(b), possibly(a) || possibly(b));
    case Operation::select:
      if (surely(a)) return b;
      return possibly(a) ? hull({b.lower, b.upper, c.lower, c.upper}) : c;
    default:
      return from_corners(operation, a, operand_count(operation) > 1 ? b : a);
  }
}

}  // namespace

Range range_of(const Program& program, const std::array<Range, 3>& position, double time) {
  std::array<Range, machine_registers> registers{};
  Range result = anything;
  for (const Instruction& step : program.instructions()) {
    const auto [a, b, c] = step.operands;
    Range& target = registers[step.target];
    if (step.operation == Operation::output) {
      result = registers[a];
    } else if (step.operation == Operation::input) {
      target = step.port < time_input ? position[step.port] : Range{time, time};
    } else if (step.operation == Operation::constant) {
      target = {step.constant, step.constant};
    } else if (step.operation == Operation::multiply && a == b) {
      const Range size = absolute(registers[a]);
      target = {size.lower * size.lower, size.upper * size.upper};
    } else {
      target = apply(step.operation, registers[a], registers[b], registers[c]);
    }
  }
  return result;
}

}  // namespace squall
