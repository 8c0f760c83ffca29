#include "amr/expression/expression.hpp"

#include <algorithm>
#include <cassert>
#include <unordered_map>

#include "amr/expression/program.hpp"

namespace squall {

struct Expression::Node {
  Operation operation = Operation::constant;
  std::vector<Expression> operands{};
  double value = 0;
  int input = 0;
  std::string name{};
  int depth = 0;
  bool uses_time = false;
};

namespace {

// Small powers are common in problem files, and `pow` costs as much as fifty products.
std::optional<Expression> cheap_power(const Expression& base, double exponent) {
  if (exponent == 0.5) return Expression::apply(Operation::sqrt, {base});
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  if (exponent == 3) return base * base * base;
  if (exponent != 4) return std::nullopt;
  const Expression square = base * base;
  return square * square;
}

// Only rewrites that keep every result, NaN included.
std::optional<Expression> simplified(Operation operation, const std::vector<Expression>& operands) {
  const std::optional<double> first = operands.front().constant();
  const std::optional<double> last = operands.back().constant();
  if (operation == Operation::select && first) return operands[*first != 0 ? 1 : 2];
  if (operation == Operation::power && last) return cheap_power(operands[0], *last);
  const bool scales = operation == Operation::multiply || operation == Operation::divide;
  if (scales && last == 1.0) return operands[0];
  if (operation == Operation::multiply && first == 1.0) return operands[1];
  if (operation == Operation::add && first == 0.0) return operands[1];
  if (operation == Operation::add && last == 0.0) return operands[0];
  return std::nullopt;
}

}  // namespace

Expression::Expression(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
Expression::Expression(double value) : Expression(Node{.value = value}) {}

Expression Expression::from_input(int input) {
  return Expression(
      Node{.operation = Operation::input, .input = input, .uses_time = input == time_input});
}
Expression Expression::coordinate(int axis) { return from_input(axis); }
Expression Expression::time() { return from_input(time_input); }
Expression Expression::stored(int variable) { return from_input(first_stored_input + variable); }

Expression Expression::symbol(std::string name) {
  return Expression(Node{.operation = Operation::symbol, .name = std::move(name)});
}

Expression Expression::radius() {
  Expression square;
  for (int axis = 0; axis < 3; ++axis) square = square + coordinate(axis) * coordinate(axis);
  return apply(Operation::sqrt, {square});
}

Expression Expression::noise(const Expression& seed) {
  Expression hash = seed;
  for (int axis = 0; axis < 3; ++axis) hash = apply(Operation::hash, {hash, coordinate(axis)});
  return apply(Operation::unit_noise, {hash});
}

Expression Expression::apply(Operation operation, std::vector<Expression> operands) {
  assert(!operands.empty() && std::ssize(operands) == operand_count(operation));
  Node node{.operation = operation};
  std::array<double, 3> values{};
  bool all_constant = true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    all_constant = all_constant && operands[i].constant();
    values[i] = operands[i].node_->value;
    node.depth = std::max(node.depth, operands[i].depth() + 1);
    node.uses_time = node.uses_time || operands[i].uses_time();
  }
  if (all_constant) return compute(operation, values[0], values[1], values[2]);
  if (auto simpler = simplified(operation, operands)) return *simpler;
  node.operands = std::move(operands);
  return Expression(std::move(node));
}

Operation Expression::operation() const { return node_->operation; }
const std::vector<Expression>& Expression::operands() const { return node_->operands; }
int Expression::input() const { return node_->input; }
int Expression::depth() const { return node_->depth; }
bool Expression::uses_time() const { return node_->uses_time; }

std::optional<double> Expression::constant() const {
  return operation() == Operation::constant ? std::optional(node_->value) : std::nullopt;
}

Expression Expression::substitute(const Symbols& symbols) const {
  // Shared parts are visited once; a chain of constants may use each link many times.
  std::unordered_map<const void*, Expression> done;
  const auto visit = [&](const auto& self, const Expression& part) -> Expression {
    if (part.operation() == Operation::symbol) {
      const auto found = symbols.find(part.node_->name);
      return found == symbols.end() ? part : found->second;
    }
    if (part.operands().empty()) return part;
    if (const auto found = done.find(part.identity()); found != done.end()) return found->second;
    std::vector<Expression> operands;
    for (const Expression& operand : part.operands()) operands.push_back(self(self, operand));
    const bool is_unchanged = std::equal(
        operands.begin(), operands.end(), part.operands().begin(),
        [](const Expression& a, const Expression& b) { return a.identity() == b.identity(); });
    return done[part.identity()] =
               is_unchanged ? part : apply(part.operation(), std::move(operands));
  };
  return visit(visit, *this);
}

double Expression::evaluate(const Point& point, double time) const {
  return Program({*this}).value_at(point, time);
}

Expression operator-(const Expression& a) { return Expression::apply(Operation::negate, {a}); }
Expression operator+(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::add, {a, b});
}
Expression operator-(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::subtract, {a, b});
}
Expression operator*(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::multiply, {a, b});
}
Expression operator/(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::divide, {a, b});
}
Expression is_less(const Expression& a, const Expression& b) {
  return Expression::apply(Operation::less, {a, b});
}
Expression select(const Expression& condition, const Expression& then,
                  const Expression& otherwise) {
  return Expression::apply(Operation::select, {condition, then, otherwise});
}

}  // namespace squall
