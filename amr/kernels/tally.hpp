// Adds a warp's values to a `Tally`. Every thread of the warp calls these.
#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/expression/operation.hpp"
#include "amr/probe/tally_view.hpp"

namespace squall {

SQUALL_INLINE std::uint64_t* tally_entry(const TallyView& tally, int item, int entry) {
  const int index = item % TallyView::copies * tally.entries + entry;
  return tally.words + std::ptrdiff_t{index} * TallyView::entry_words;
}

SQUALL_INLINE void add_to_sum(const TallyView& tally, int item, int entry, Lanes<double> terms) {
  const double term = across_lanes<double>(terms, [](double a, double b) { return a + b; });
  if (!leads_warp() || term == 0) return;
  std::uint64_t* words = tally_entry(tally, item, entry);
  const std::uint64_t bits = bits_of(term);
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff);
  if (exponent == 0x7ff) return atomic_add(words + TallyView::non_finite_word, std::uint64_t{1});

  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const std::uint64_t mantissa = (bits & (hidden_bit - 1)) | (exponent > 0 ? hidden_bit : 0);
  const int position = exponent > 0 ? exponent - 1 : 0;
  const std::uint64_t high = mantissa >> (32 - position % 32);
  const auto add_digit = [&](int place, std::uint64_t digit) SQUALL_LAMBDA {
    digit &= 0xffffffff;
    atomic_add(words + position / 32 + place, term < 0 ? 0 - digit : digit);
  };
  add_digit(0, mantissa << position % 32);
  add_digit(1, high);
  add_digit(2, high >> 32);
}

/// Lanes of either precision as lanes of doubles, of which there may be half as many.
template <class V, class Combine>
SQUALL_INLINE Lanes<double> widened(V values, [[maybe_unused]] Combine combine) {
  Lanes<double> result{};
  SQUALL_UNROLL for (int i = 0; i < lane_count<double>; ++i) {
    double value = lane(values, i);
    if constexpr (lanes_in < V >> lane_count<double>)
      value = combine(value, lane(values, i + lane_count<double>));
    set_lane(result, i, value);
  }
  return result;
}

/// The larger of two numbers, or NaN if either is.
template <class V>
SQUALL_INLINE V greater_or_nan(V a, V b) {
  return (a > b) | (a != a) ? a : b;  // NOLINT(misc-redundant-expression)
}

SQUALL_INLINE void add_to_maximum(const TallyView& tally, int item, int entry,
                                  Lanes<double> values) {
  const double value =
      across_lanes<double>(values, [](double a, double b) { return greater_or_nan(a, b); });
  if (!leads_warp()) return;
  // Unsigned words in the order of the numbers, with NaN on top.
  const std::uint64_t bits = bits_of(value + 0.0);
  const std::uint64_t word = value < 0 ? ~bits : bits | std::uint64_t{1} << 63;
  atomic_max(tally_entry(tally, item, entry) + TallyView::maximum_word, word);
}

}  // namespace squall
