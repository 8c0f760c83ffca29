#include "io/problem/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace squall {
namespace {

constexpr std::size_t longest_shown = 80;

/// Insertions, deletions, changes and swaps of neighbours that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

bool is_part_of(std::string_view part, std::string_view whole) {
  return part.size() >= 3 && (whole.starts_with(part) || whole.ends_with(part));
}

}  // namespace

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_shown) return fmt::format("{:?}", text);
  return fmt::format("{:?}...", text.substr(0, longest_shown));
}

std::string listed(const Names& names, std::string_view last) {
  if (names.size() < 2) return names.empty() ? "none" : names.front();
  return fmt::format("{} {} {}", fmt::join(names.begin(), names.end() - 1, ", "), last,
                     names.back());
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const unsigned char letter : text) lower += static_cast<char>(std::tolower(letter));
  return lower;
}

std::optional<std::string> nearest_name(std::string_view name, const Names& candidates) {
  const std::string typed = lower_case(name.substr(0, longest_shown));
  std::optional<std::string> nearest;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::string known = lower_case(candidate);
    const std::size_t distance = edit_distance(typed, known);
    const bool is_close = distance <= std::max(typed.size(), known.size()) * 2 / 5 ||
                          is_part_of(typed, known) || is_part_of(known, typed);
    if (is_close && distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view name, const Names& candidates, std::string otherwise) {
  const std::optional<std::string> nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("did you mean {}?", in_quotes(*nearest)) : std::move(otherwise);
}

}  // namespace squall
