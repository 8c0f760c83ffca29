#include "io/problem/functions.hpp"

#include <array>
#include <utility>

namespace squall {

Expression Function::operator()(std::vector<Expression> arguments) const {
  if (operation == Operation::unit_noise) return Expression::noise(arguments.front());
  return Expression::apply(operation, std::move(arguments));
}

std::span<const Function> functions() {
  using enum Operation;
  static constexpr auto table = std::to_array<Function>(
      {{"abs", abs},          {"sign", sign},    {"floor", floor}, {"ceil", ceil},
       {"round", round},      {"sqrt", sqrt},    {"cbrt", cbrt},   {"exp", exp},
       {"log", log},          {"log2", log2},    {"log10", log10}, {"sin", sin},
       {"cos", cos},          {"tan", tan},      {"asin", asin},   {"acos", acos},
       {"atan", atan},        {"sinh", sinh},    {"cosh", cosh},   {"tanh", tanh},
       {"asinh", asinh},      {"acosh", acosh},  {"atanh", atanh}, {"erf", erf},
       {"noise", unit_noise}, {"pow", power},    {"mod", mod},     {"atan2", atan2},
       {"min", min, true},    {"max", max, true}});
  return table;
}

Names function_names() {
  Names names;
  for (const Function& function : functions()) names.emplace_back(function.name);
  return names;
}

const Function* find_function(std::string_view name) {
  for (const Function& function : functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

}  // namespace squall
