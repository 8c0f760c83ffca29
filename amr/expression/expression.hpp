#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "amr/expression/operation.hpp"
#include "amr/mesh/box.hpp"

namespace squall {

/// Inputs 0 to 2 are the coordinates; then come the time and the variables that a cell stores.
inline constexpr int time_input = 3;
inline constexpr int first_stored_input = 4;

class Expression;
using Symbols = std::map<std::string, Expression>;

/// An immutable formula, cheap to copy. Constant parts are folded as it is built.
class Expression {
 public:
  Expression(double value = 0);  // NOLINT(google-explicit-constructor): numbers are formulas.

  static Expression coordinate(int axis);
  static Expression time();
  static Expression stored(int variable);
  /// A name to be given a meaning later, by `substitute`.
  static Expression symbol(std::string name);
  /// Distance from the origin.
  static Expression radius();
  /// Uniform in [-1, 1], hashed from the seed and the position.
  static Expression noise(const Expression& seed);
  static Expression apply(Operation operation, std::vector<Expression> operands);

  [[nodiscard]] Operation operation() const;
  [[nodiscard]] const std::vector<Expression>& operands() const;
  /// The value, if it depends on nothing.
  [[nodiscard]] std::optional<double> constant() const;
  /// Which input an `Operation::input` reads.
  [[nodiscard]] int input() const;
  /// Operations on the longest path from here to an input; recursion goes this deep.
  [[nodiscard]] int depth() const;
  /// Equal for copies of one expression.
  [[nodiscard]] const void* identity() const { return node_.get(); }

  [[nodiscard]] bool uses_time() const;
  /// Parts that hold none of the symbols keep their identity.
  [[nodiscard]] Expression substitute(const Symbols& symbols) const;

  /// The value at one point, of a formula of position and time alone. For many points, compile a
  /// `Program`.
  [[nodiscard]] double evaluate(const Point& point, double time) const;

 private:
  struct Node;
  explicit Expression(Node node);
  static Expression from_input(int input);

  std::shared_ptr<const Node> node_;
};

Expression operator-(const Expression& a);
Expression operator+(const Expression& a, const Expression& b);
Expression operator-(const Expression& a, const Expression& b);
Expression operator*(const Expression& a, const Expression& b);
Expression operator/(const Expression& a, const Expression& b);
Expression is_less(const Expression& a, const Expression& b);
Expression select(const Expression& condition, const Expression& then, const Expression& otherwise);

}  // namespace squall
