// The functions that an expression may call.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "amr/expression/expression.hpp"
#include "io/problem/wording.hpp"

namespace squall {

struct Function {
  std::string_view name;
  Operation operation;
  bool takes_more = false;  ///< than two arguments, which are then folded from the left

  [[nodiscard]] int argument_count() const { return operand_count(operation); }
  /// The call with exactly `argument_count` arguments.
  [[nodiscard]] Expression operator()(std::vector<Expression> arguments) const;
};

std::span<const Function> functions();
Names function_names();
/// Null if there is none.
const Function* find_function(std::string_view name);

}  // namespace squall
