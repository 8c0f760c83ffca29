#pragma once

#include <string_view>

#include "amr/expression/expression.hpp"
#include "io/problem/tokens.hpp"

namespace squall {

/// These two bound the recursion of the parser, and of all code that walks its result.
inline constexpr int max_expression_nesting = 100;
inline constexpr int max_expression_depth = 1000;

/// Reads an expression in which `names` have a meaning. Throws `ExpressionError`.
Expression parse_expression(std::string_view text, const Symbols& names);

}  // namespace squall
