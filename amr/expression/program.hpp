#pragma once

#include <vector>

#include "amr/expression/expression.hpp"
#include "amr/expression/machine.hpp"

namespace squall {

/// Expressions compiled together, so that what they have in common is computed once.
class Program {
 public:
  /// Throws `InputError` if they are too large for the machine. No symbol may be left in them.
  explicit Program(const std::vector<Expression>& outputs);

  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
  [[nodiscard]] int output_count() const { return output_count_; }

  /// The last output at one point, of a program of position and time alone.
  [[nodiscard]] double value_at(const Point& point, double time) const;

 private:
  std::vector<Instruction> instructions_;
  int output_count_;
};

}  // namespace squall
