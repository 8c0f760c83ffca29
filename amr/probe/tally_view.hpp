#pragma once

#include <cstdint>

namespace squall {

/// An entry's words: 32-bit digits with room for carries, a count of terms that were not finite,
/// and the maximum.
struct TallyView {
  static constexpr int digits = 66;
  static constexpr int non_finite_word = digits;
  static constexpr int maximum_word = digits + 1;
  static constexpr int entry_words = digits + 2;
  /// Items spread over copies of each entry, so that their atomics do not queue up.
  static constexpr int copies = 16;

  std::uint64_t* words;
  int entries;
};

}  // namespace squall
