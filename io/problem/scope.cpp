#include "io/problem/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/problem/functions.hpp"
#include "io/problem/parser.hpp"

namespace squall {

Scope::Scope() {
  meanings_["pi"] = std::numbers::pi;
  for (int axis = 0; axis < 3; ++axis) add_variable({"xyz"[axis]}, Expression::coordinate(axis));
  add_variable("r", Expression::radius());
  add_variable("t", Expression::time());
}

void Scope::add_variable(const std::string& name, const Expression& meaning) {
  meanings_[name] = meaning;
  variables_of_[name] = {name};
}

void Scope::define(const Setting& definition) {
  definitions_[definition.name] = definition;
  meanings_[definition.name] = {};
}

bool Scope::is_built_in(const std::string& name) const {
  return find_function(name) != nullptr ||
         (meanings_.contains(name) && !definitions_.contains(name));
}

Formula Scope::read(const Setting& setting) {
  Formula formula;
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value)) {
    formula.expression = static_cast<double>(*whole);
  } else if (const auto* number = std::get_if<double>(&setting.value)) {
    formula.expression = *number;
  } else if (const auto* text = std::get_if<std::string>(&setting.value)) {
    formula = parse(setting, *text);
  } else {
    setting.refuse_type("a number, or an expression in quotes");
  }
  if (const double value = formula.expression.constant().value_or(0); !std::isfinite(value)) {
    setting.refuse(fmt::format("the value is {}; give a finite number",
                               std::isnan(value) ? "not a number (nan)" : "infinite"));
  }
  return formula;
}

Formula Scope::parse(const Setting& setting, const std::string& text) {
  try {
    // Constants come first, so that the parser's recursion is never stacked on itself.
    Formula formula;
    for (const Token& token : split_into_tokens(text)) {
      if (token.kind != Token::Kind::name) continue;
      const std::string name(token.text);
      if (definitions_.contains(name)) resolve(name);
      const auto found = variables_of_.find(name);
      if (found == variables_of_.end()) continue;
      for (const std::string& variable : found->second) {
        formula.variables.try_emplace(variable, variable == name ? "" : name);
      }
    }
    formula.expression = parse_expression(text, meanings_);
    return formula;
  } catch (const ExpressionError& error) {
    setting.refuse(error.what());
  }
}

void Scope::resolve(const std::string& name) {
  used_.insert(name);
  if (variables_of_.contains(name)) return;
  const Setting& definition = definitions_.at(name);
  const auto start = std::find(resolving_.begin(), resolving_.end(), name);
  if (start != resolving_.end()) {
    definition.refuse(fmt::format("it is defined by itself ({} -> {}); break the cycle",
                                  fmt::join(start, resolving_.end(), " -> "), name));
  }
  resolving_.push_back(name);
  const Formula formula = read(definition);
  resolving_.pop_back();
  meanings_[name] = formula.expression;
  std::set<std::string>& variables = variables_of_[name];
  for (const auto& entry : formula.variables) variables.insert(entry.first);
}

}  // namespace squall
