#include "amr/expression/program.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

#include "amr/errors.hpp"

namespace squall {
namespace {

constexpr std::size_t max_instructions = 1 << 18;

/// The distinct values of some expressions: parts that are written alike become one.
class ValueGraph {
 public:
  struct Value {
    Instruction instruction{};
    std::vector<int> operands;
    int uses = 0;
    int registers_needed = 1;
  };

  int add(const Expression& expression) {
    if (const auto found = seen_.find(expression.identity()); found != seen_.end()) {
      return found->second;
    }
    if (expression.operation() == Operation::symbol) throw std::logic_error("unbound symbol");
    Value value;
    value.instruction.operation = expression.operation();
    value.instruction.port = static_cast<std::uint16_t>(expression.input());
    value.instruction.constant = expression.constant().value_or(0);
    for (const Expression& operand : expression.operands()) value.operands.push_back(add(operand));
    const auto [entry, is_new] =
        numbers_.try_emplace({expression.operation(), expression.input(),
                              bits_of(value.instruction.constant), value.operands},
                             static_cast<int>(values.size()));
    if (is_new) {
      int held = 0;
      for (const int position : evaluation_order(value)) {
        Value& operand = values[value.operands[position]];
        ++operand.uses;
        value.registers_needed =
            std::max(value.registers_needed, operand.registers_needed + held++);
      }
      values.push_back(std::move(value));
    }
    return seen_[expression.identity()] = entry->second;
  }

  /// Hungriest operand first, which needs the fewest registers (Sethi and Ullman 1970).
  [[nodiscard]] std::vector<int> evaluation_order(const Value& value) const {
    std::vector<int> order(value.operands.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return values[value.operands[a]].registers_needed >
             values[value.operands[b]].registers_needed;
    });
    return order;
  }

  std::vector<Value> values;

 private:
  std::unordered_map<const void*, int> seen_;
  std::map<std::tuple<Operation, int, std::uint64_t, std::vector<int>>, int> numbers_;
};

/// Keeps each value in its register while it has uses left. When registers run out, it drops the
/// one that has lain idle longest, to be computed again.
class Emitter {
 public:
  explicit Emitter(ValueGraph graph) : graph_(std::move(graph)) {}

  void output(int value, int port) {
    const std::uint8_t source = hold(value);
    code.push_back(
        {Operation::output, source, {source, source, source}, static_cast<std::uint16_t>(port), 0});
    release(source);
  }

  std::vector<Instruction> code;

 private:
  struct Register {
    int value = -1;
    int holders = 0;
    std::size_t last_use = 0;
  };

  std::uint8_t hold(int number) {
    auto* home = std::find_if(registers_.begin(), registers_.end(),
                              [&](const Register& r) { return r.value == number; });
    if (home == registers_.end()) home = &registers_[emit(number)];
    ++home->holders;
    return static_cast<std::uint8_t>(home - registers_.begin());
  }

  void release(std::uint8_t index) {
    Register& held = registers_[index];
    held.last_use = code.size();
    --held.holders;
    if (--graph_.values[held.value].uses == 0) held = {};
  }

  /// Counts the uses that computing a value again adds. Without them a shared part would be dropped
  /// after each use, and a chain of such parts would double the code with every link.
  void plan_again(int number) {
    for (const int operand : graph_.values[number].operands) {
      if (graph_.values[operand].uses++ == 0) plan_again(operand);
    }
  }

  std::uint8_t emit(int number) {
    const ValueGraph::Value& value = graph_.values[number];
    Instruction instruction = value.instruction;
    for (const int i : graph_.evaluation_order(value)) {
      instruction.operands[i] = hold(value.operands[i]);
    }
    // The target is chosen first: one apart from the operands lets loops over lanes vectorise.
    auto* target = std::min_element(
        registers_.begin(), registers_.end(), [](const Register& a, const Register& b) {
          return std::tie(a.holders, a.last_use) < std::tie(b.holders, b.last_use);
        });
    if (target->holders > 0 || code.size() > max_instructions) {
      throw InputError("an expression is too large to evaluate; simplify it");
    }
    if (target->value >= 0) plan_again(target->value);
    instruction.target = static_cast<std::uint8_t>(target - registers_.begin());
    code.push_back(instruction);
    *target = {number, 0, code.size()};
    for (std::size_t i = 0; i < value.operands.size(); ++i) release(instruction.operands[i]);
    return instruction.target;
  }

  ValueGraph graph_;
  std::array<Register, machine_registers> registers_{};
};

}  // namespace

Program::Program(const std::vector<Expression>& outputs)
    : output_count_(static_cast<int>(outputs.size())) {
  ValueGraph graph;
  std::vector<int> roots;
  for (const Expression& output : outputs) {
    roots.push_back(graph.add(output));
    ++graph.values[roots.back()].uses;
  }
  Emitter emitter(std::move(graph));
  for (int port = 0; port < output_count_; ++port) emitter.output(roots[port], port);
  instructions_ = std::move(emitter.code);
}

double Program::value_at(const Point& point, double time) const {
  double result = 0;
  execute<1>(
      {instructions_.data(), static_cast<int>(instructions_.size())},
      [&](int input, auto& lanes) { lanes[0] = input < time_input ? point[input] : time; },
      [&](int /*output*/, const auto& lanes) { result = lanes[0]; });
  return result;
}

}  // namespace squall
