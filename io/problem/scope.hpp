// The names that a problem's expressions may use.
#pragma once

#include <map>
#include <set>
#include <string>

#include "amr/expression/expression.hpp"
#include "io/problem/setting.hpp"

namespace squall {

/// Bounds the recursion through a chain of definitions.
inline constexpr std::size_t max_constants = 1000;

struct Formula {
  Expression expression;
  /// Each variable that it names, and the constant through which it does, if not directly.
  std::map<std::string, std::string> variables{};
};

class Scope {
 public:
  /// Starts with `pi`, and the variables `x`, `y`, `z`, `r` and `t`.
  Scope();

  void add_variable(const std::string& name, const Expression& meaning);
  /// The definition is read when it is first needed, so it may use later ones.
  void define(const Setting& definition);

  /// Whether a function, a variable or `pi` has this name.
  [[nodiscard]] bool is_built_in(const std::string& name) const;
  [[nodiscard]] bool is_constant(const std::string& name) const {
    return definitions_.contains(name);
  }
  /// Whether an expression read so far names this constant.
  [[nodiscard]] bool is_used(const std::string& name) const { return used_.contains(name); }

  /// Reads a number or an expression; one that is constant is finite. Throws `InputError`.
  Formula read(const Setting& setting);

 private:
  Formula parse(const Setting& setting, const std::string& text);
  void resolve(const std::string& name);

  std::map<std::string, Setting> definitions_;
  Symbols meanings_;  ///< a placeholder for a definition that is not yet resolved
  std::map<std::string, std::set<std::string>> variables_of_;  ///< each resolved name
  std::set<std::string> used_;
  Names resolving_;
};

}  // namespace squall
