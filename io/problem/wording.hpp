// Pieces of messages about what a user typed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

using Names = std::vector<std::string>;

/// The text in double quotes: on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// "a, b or c", with `last` for the "or".
std::string listed(const Names& names, std::string_view last = "or");

std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r");
std::string lower_case(std::string_view text);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name, const Names& candidates);

/// "did you mean "x"?" if a candidate is close, and else `otherwise`.
std::string suggestion(std::string_view name, const Names& candidates, std::string otherwise);

}  // namespace squall
