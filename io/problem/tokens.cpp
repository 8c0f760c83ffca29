#include "io/problem/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>

#include "io/problem/wording.hpp"

namespace squall {
namespace {

// Longer signs come before those that they begin with.
constexpr std::array<std::string_view, 20> signs{"**", "<=", ">=", "==", "!=", "&&", "||",
                                                 "+",  "-",  "*",  "/",  "^",  "<",  ">",
                                                 "!",  "?",  ":",  "(",  ")",  ","};

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }
bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

std::string_view remedy_for_stray(std::string_view rest) {
  if (rest.starts_with("=<") || rest.starts_with("=>")) return "write <= or >=";
  switch (rest.front()) {
    case '=':
      return "write == to compare two values";
    case '&':
      return "write && for \"and\"";
    case '|':
      return "write || for \"or\", or abs(a) for a magnitude";
    case '%':
      return "write mod(a, b) for a remainder";
    case '[':
    case ']':
    case '{':
    case '}':
      return "group with round brackets, and write a list outside the quotes";
    default:
      return "use plain ASCII letters, digits and operators, such as pi, * and -";
  }
}

/// The first character of UTF-8 text, with its continuation bytes.
std::string_view first_character(std::string_view text) {
  const auto* end = std::find_if(text.begin() + 1, text.end(),
                                 [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
  return {text.begin(), end};
}

Token token_at(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc{}) {
      throw ExpressionError(text, offset, "a number out of range",
                            "keep its size between 1e-308 and 1e308");
    }
    return {Token::Kind::number, {rest.data(), end}, offset, value};
  }
  if (is_name_letter(rest[0])) {
    const auto* end = std::find_if_not(rest.begin(), rest.end(), is_name_letter);
    return {Token::Kind::name, {rest.begin(), end}, offset};
  }
  for (const std::string_view sign : signs) {
    if (rest.starts_with(sign)) return {Token::Kind::sign, sign, offset};
  }
  throw ExpressionError(text, offset, "unexpected " + in_quotes(first_character(rest)),
                        remedy_for_stray(rest));
}

std::string excerpt(std::string_view text, std::size_t offset) {
  constexpr std::size_t lead = 60;
  return offset <= lead ? in_quotes(text) : "..." + in_quotes(text.substr(offset - lead / 2));
}

}  // namespace

ExpressionError::ExpressionError(std::string_view text, std::size_t offset, std::string_view fault,
                                 std::string_view remedy)
    : std::runtime_error(fmt::format("{} at column {} of {}; {}", fault, offset + 1,
                                     excerpt(text, offset), remedy)) {}

std::vector<Token> split_into_tokens(std::string_view text) {
  if (text.size() > max_expression_length) {
    throw ExpressionError(fmt::format(
        "the expression has {} characters, over the limit of {}; move parts to [constants]",
        text.size(), max_expression_length));
  }
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<Token> tokens;
  for (std::size_t offset = text.find_first_not_of(blanks); offset != std::string_view::npos;
       offset = text.find_first_not_of(blanks, offset + tokens.back().text.size())) {
    tokens.push_back(token_at(text, offset));
  }
  tokens.push_back({.offset = text.size()});
  return tokens;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::all_of(text.begin(), text.end(), is_name_letter);
}

}  // namespace squall
