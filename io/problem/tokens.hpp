// Splits the text of an expression into numbers, names and signs.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace squall {

inline constexpr std::size_t max_expression_length = 10000;

/// A fault in an expression, for the caller to add the file, line and key to.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// "`fault` at column N of "text"; `remedy`".
  ExpressionError(std::string_view text, std::size_t offset, std::string_view fault,
                  std::string_view remedy);
};

struct Token {
  enum class Kind { number, name, sign, end };
  Kind kind = Kind::end;
  std::string_view text{};
  std::size_t offset = 0;
  double value = 0;
};

/// The last token is of kind `end`. Throws `ExpressionError`.
std::vector<Token> split_into_tokens(std::string_view text);

/// Whether an expression would read `text` as one name.
bool is_identifier(std::string_view text);

}  // namespace squall
