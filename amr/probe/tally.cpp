#include "amr/probe/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "amr/kernels/tally.hpp"
#include "amr/probe/exact_sums.hpp"

namespace squall {
namespace {

double sum_of(std::span<const std::uint64_t> entry) {
  if (entry[TallyView::non_finite_word] != 0) return std::numeric_limits<double>::quiet_NaN();
  // Digits in [-2^31, 2^31) cannot cancel, so adding them from the lowest up loses nothing.
  long double sum = 0;
  std::int64_t carry = 0;
  for (int digit = 0; digit < TallyView::digits + 1; ++digit) {
    if (digit < TallyView::digits) carry += static_cast<std::int64_t>(entry[digit]);
    const auto balanced = static_cast<std::int32_t>(carry);
    carry = (carry - balanced) >> 32;
    if (balanced != 0) sum += std::ldexp(static_cast<long double>(balanced), 32 * digit - 1074);
  }
  return static_cast<double>(sum);
}

double from_ordered(std::uint64_t word) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  return std::bit_cast<double>((word & sign) != 0 ? word ^ sign : ~word);
}

}  // namespace

std::size_t Tally::word_count() const {
  return std::size_t{TallyView::copies} * TallyView::entry_words * entries_;
}

TallyView Tally::start(int entries) {
  entries_ = entries;
  words_.reserve(word_count());
  device_.zero(words_.data(), word_count() * sizeof(std::uint64_t));
  return {words_.data(), entries};
}

std::vector<Tally::Result> Tally::finish(const Communicator& communicator) const {
  const std::vector<std::uint64_t> words = words_.to_host(word_count());
  std::vector<std::uint64_t> sums(word_count() / TallyView::copies);
  std::vector<std::uint64_t> maxima(entries_);
  for (std::size_t start = 0; start < words.size(); start += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += words[start + i];
    for (std::size_t entry = 0; entry < maxima.size(); ++entry) {
      const std::size_t at = start + entry * TallyView::entry_words + TallyView::maximum_word;
      maxima[entry] = std::max(maxima[entry], words[at]);
    }
  }
  communicator.reduce(std::span(sums), MPI_SUM);
  communicator.reduce(std::span(maxima), MPI_MAX);

  std::vector<Result> results;
  for (std::size_t entry = 0; entry < maxima.size(); ++entry) {
    results.push_back({sum_of(std::span(sums).subspan(entry * TallyView::entry_words)),
                       from_ordered(maxima[entry])});
  }
  return results;
}

std::vector<double> exact_sums(std::span<const SumTerm> terms, int entries,
                               const Communicator& communicator) {
  std::vector<std::uint64_t> words(std::size_t{TallyView::entry_words} * entries);
  for (const auto& [entry, value] : terms)
    add_to_sum({words.data(), entries}, 0, entry, Lanes<double>{value});
  communicator.reduce(std::span(words), MPI_SUM);
  std::vector<double> sums;
  for (std::size_t start = 0; start < words.size(); start += TallyView::entry_words)
    sums.push_back(sum_of(std::span(words).subspan(start)));
  return sums;
}

}  // namespace squall
