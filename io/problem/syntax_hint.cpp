#include "io/problem/syntax_hint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "io/problem/toml.hpp"
#include "io/problem/wording.hpp"

namespace squall {
namespace {

std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, line.find('#')));
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
    return text.find(part) != std::string_view::npos;
  });
}

bool ends_in_list(std::span<const std::string_view> lines) {
  std::ptrdiff_t open = 0;
  for (const std::string_view line : lines) {
    const std::string_view code = without_comment(line);
    open += std::ranges::count(code, '[') - std::ranges::count(code, ']');
  }
  return open > 0;
}

/// "table.key: " if the last line assigns to a key.
std::string key_prefix(std::span<const std::string_view> lines) {
  const std::size_t equals = lines.back().find('=');
  const std::string_view name = trimmed(lines.back().substr(0, equals));
  if (equals == std::string_view::npos || !is_bare_key(name)) return "";
  const auto header = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return trimmed(line).starts_with('[');
  });
  if (header == lines.rend()) return fmt::format("{}: ", name);
  return fmt::format("{}.{}: ", trimmed(without_comment(*header), "[] "), name);
}

/// The value with each run of digits as one 0, in which slips are easy to look for.
std::string outline(std::string_view value) {
  std::string shape;
  for (const unsigned char letter : value) {
    if (std::isdigit(letter) == 0) {
      shape += static_cast<char>(letter);
    } else if (!shape.ends_with('0')) {
      shape += '0';
    }
  }
  return fmt::format(" {} ", shape);
}

std::string_view remedy_for_value(std::string_view value) {
  if (value.empty()) return "put a value after the =";
  const std::string lower = lower_case(value);
  if (lower == "true" || lower == "false") return "write true or false in lower case";
  if (std::count(value.begin(), value.end(), '"') % 2 != 0) return "close the quotes";
  if (value.ends_with(';') || value.ends_with(',')) return "end the line without ; or ,";
  const std::string shape = outline(value);
  if (!contains_any(shape, {"[", "{", "("}) && contains_any(shape, {"0,0"})) {
    return "write decimals with a point, not a comma, and lists in square brackets";
  }
  if (contains_any(shape, {" .0", "[.0", "-.0", ",.0", "0. ", "0.,", "0.]", "0.e"})) {
    return "put a digit on each side of a decimal point, as in 0.5 and 1.0";
  }
  return R"(put words and expressions in quotes, and commas in lists, as in [1, "2*pi"])";
}

std::string_view remedy(std::span<const std::string_view> lines, std::string_view complaint) {
  const std::string_view line = without_comment(lines.back());
  if (contains_any(lower_case(complaint), {"utf-8"}) || line.find('\0') != std::string_view::npos) {
    return "save the file as plain text in UTF-8";
  }
  if (contains_any(trimmed(lines.back()), {"\r"})) return "save the file with LF or CRLF line ends";
  if (contains_any(complaint, {"redefine"})) return "give each key and each [table] only once";
  if (contains_any(line, {"“", "”", "‘", "’", "−", "–", "\u00a0"})) {
    return "retype its curly quotes, long dashes or no-break spaces as plain ones";
  }
  const std::size_t equals = line.find('=');
  if (contains_any(complaint, {"parsing inline table"})) {
    return "write { key = value, key = value } on one line, with no comma at the end";
  }
  if (ends_in_list(lines.first(lines.size() - 1))) {
    return "check the commas, quotes and closing brackets here and on the lines before";
  }
  if (equals == std::string_view::npos) return "write [table], key = value or # comment";
  return remedy_for_value(trimmed(line.substr(equals + 1)));
}

}  // namespace

std::string explain_syntax_error(std::span<const std::string_view> lines,
                                 std::string_view complaint) {
  return fmt::format("{}{} is not valid TOML ({}); {}", key_prefix(lines),
                     in_quotes(trimmed(lines.back())), trimmed(complaint),
                     remedy(lines, complaint));
}

}  // namespace squall
