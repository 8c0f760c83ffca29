#include "amr/expression/expression.hpp"

#include <gtest/gtest.h>

#include <random>
#include <unordered_map>

#include "amr/expression/interval.hpp"
#include "amr/expression/program.hpp"

namespace squall::test {
namespace {

using Random = std::mt19937_64;

const Expression x = Expression::coordinate(0);
const Expression y = Expression::coordinate(1);
const Expression z = Expression::coordinate(2);

double uniform(Random& random, double lower, double upper) {
  return lower + (upper - lower) * 0x1p-53 * static_cast<double>(random() >> 11);
}

/// Often a multiple of a half, since poles, ties and the ends of domains lie at those.
double awkward_number(Random& random) {
  const double value = uniform(random, -4, 4);
  return random() % 2 == 0 ? value : std::round(2 * value) / 2;
}

std::vector<Operation> all_functions() {
  std::vector<Operation> functions;
  for (auto i = static_cast<int>(Operation::negate); i <= static_cast<int>(Operation::select);
       ++i) {
    if (static_cast<Operation>(i) != Operation::output)
      functions.push_back(static_cast<Operation>(i));
  }
  return functions;
}

/// Each part takes its operands from any of the parts before it.
std::vector<Expression> random_graph(Random& random, const std::vector<Operation>& functions,
                                     int size) {
  std::vector<Expression> parts{x, y, z, Expression::time(), awkward_number(random)};
  while (std::ssize(parts) < size) {
    const Operation operation = functions[random() % functions.size()];
    std::vector<Expression> operands(operand_count(operation));
    for (Expression& operand : operands) operand = parts[random() % parts.size()];
    parts.push_back(Expression::apply(operation, operands));
  }
  return parts;
}

/// Evaluates without compiling.
struct Interpreter {
  std::array<double, 4> inputs;
  std::unordered_map<const void*, double> known{};

  double value(const Expression& part) {
    if (const auto constant = part.constant()) return *constant;
    if (part.operation() == Operation::input) return inputs[part.input()];
    if (const auto found = known.find(part.identity()); found != known.end()) return found->second;
    std::array<double, 3> operands{};
    for (std::size_t i = 0; i < part.operands().size(); ++i)
      operands[i] = value(part.operands()[i]);
    return known[part.identity()] =
               compute(part.operation(), operands[0], operands[1], operands[2]);
  }
};

/// Returns the number of instructions.
std::size_t expect_compiled_as_written(const std::vector<Expression>& outputs, Random& random) {
  Interpreter direct{};
  for (double& input : direct.inputs) input = awkward_number(random);
  const Program program(outputs);
  const std::vector<Instruction>& code = program.instructions();
  std::size_t written = 0;
  execute<1>(
      {code.data(), static_cast<int>(code.size())},
      [&](int input, auto& lanes) { lanes[0] = direct.inputs[input]; },
      [&](int output, const auto& lanes) {
        const double expected = direct.value(outputs[output]);
        EXPECT_TRUE(lanes[0] == expected || (std::isnan(lanes[0]) && std::isnan(expected)))
            << "output " << output << " is " << lanes[0] << ", not " << expected;
        ++written;
      });
  EXPECT_EQ(written, outputs.size());
  return code.size();
}

TEST(Program, EqualsDirectEvaluationOfRandomGraphs) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    expect_compiled_as_written(random_graph(random, all_functions(), 40), random);
  }
}

TEST(Program, EqualsDirectEvaluationWhenRegistersRunOut) {
  Random random(2);
  constexpr int size = 10 * machine_registers;
  for (int trial = 0; trial < 20; ++trial) {
    // These keep every value finite and distinct, so that a wrong register shows.
    const auto parts = random_graph(
        random, {Operation::add, Operation::subtract, Operation::atan2, Operation::cos}, size);
    EXPECT_GT(expect_compiled_as_written(parts, random), 2 * size) << "nothing was computed again";
  }
}

TEST(Program, ComputesALongChainOfSharedPartsAgainWithoutBlowingUp) {
  Random random(5);
  std::vector<Expression> chain{x};
  for (int link = 0; link < 4 * machine_registers; ++link) {
    const Expression last = chain.back();
    chain.push_back(Expression::apply(Operation::sin, {last}) - last);
  }
  // From its end, so that every link waits for its output.
  expect_compiled_as_written({chain.rbegin(), chain.rend()}, random);
}

TEST(Program, ComputesPartsThatAreWrittenAlikeOnce) {
  // Two inputs, a sum, a product and the output.
  EXPECT_EQ(Program({(x + y) * (x + y)}).instructions().size(), 5);
}

TEST(Operation, ModLiesBetweenZeroAndItsDivisor) {
  for (int i = -100; i <= 100; ++i) {
    for (const double divisor : {0.1, -0.1, 0.3, 1.0 / 3}) {
      const double part = compute(Operation::mod, 0.5 * i, divisor, 0) / divisor;
      EXPECT_TRUE(part >= 0 && part <= 1) << "mod(" << 0.5 * i << ", " << divisor << ")";
    }
  }
}

TEST(Noise, IsUniformAndUnrelatedBetweenCellsAndSeeds) {
  constexpr int edge = 200;
  constexpr int count = edge * edge;
  const Program noise({Expression::noise(1)});
  const Program other({Expression::noise(2)});
  std::array<int, 20> bins{};
  double with_neighbor = 0;
  double with_other = 0;
  for (int i = 0; i < count; ++i) {
    const int row = i / edge;
    const Point point{i % edge + 0.5, row + 0.5, 0};
    const double value = noise.value_at(point, 0);
    ASSERT_TRUE(value >= -1 && value < 1);
    ++bins[static_cast<int>(10 * (value + 1))];
    with_neighbor += value * noise.value_at({point[0] + 1, point[1], 0}, 0);
    with_other += value * other.value_at(point, 0);
  }
  double chi_squared = 0;
  for (const int found : bins) chi_squared += std::pow(found - count / 20.0, 2) / (count / 20.0);
  EXPECT_LT(chi_squared, 43.8);  // exceeded once in a thousand, with 19 degrees of freedom
  const double deviation = std::sqrt(count) / 3;
  EXPECT_LT(std::abs(with_neighbor), 4 * deviation);
  EXPECT_LT(std::abs(with_other), 4 * deviation);
}

/// Samples a random box, its corners included.
testing::AssertionResult is_enclosed(const Expression& expression, Random& random) {
  std::array<Interval, 3> box{};
  for (Interval& side : box) {
    side.lower = awkward_number(random);
    side.upper = side.lower + std::abs(awkward_number(random)) / (random() % 2 == 0 ? 1 : 8);
  }
  const Program program({expression});
  const Interval bounds = bounds_of(program, box, 0.5);
  for (int sample = 0; sample < 30; ++sample) {
    Point point{};
    for (int axis = 0; axis < 3; ++axis) {
      const Interval& side = box[axis];
      const double inner = uniform(random, side.lower, side.upper);
      point[axis] =
          std::clamp(random() % 2 == 0 ? inner : awkward_number(random), side.lower, side.upper);
    }
    const double value = program.value_at(point, 0.5);
    if (std::isnan(value) ? bounds.has_nan : bounds.holds(value)) continue;
    return testing::AssertionFailure()
           << value << " at " << testing::PrintToString(point) << " is outside [" << bounds.lower
           << ", " << bounds.upper << "] for operation "
           << static_cast<int>(expression.operation());
  }
  return testing::AssertionSuccess();
}

TEST(Interval, EnclosesEveryOperation) {
  Random random(3);
  for (const Operation operation : all_functions()) {
    for (int trial = 0; trial < 400; ++trial) {
      std::vector<Expression> operands{x, y, z};
      if (trial % 2 == 0) operands[1] = awkward_number(random);
      operands.resize(operand_count(operation));
      ASSERT_TRUE(is_enclosed(Expression::apply(operation, operands), random));
    }
  }
}

TEST(Interval, EnclosesRandomGraphsWithTheirNaNsAndInfinities) {
  Random random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    for (const Expression& part : random_graph(random, all_functions(), 20)) {
      ASSERT_TRUE(is_enclosed(part, random)) << "trial " << trial;
    }
  }
}

TEST(Interval, RulesOutWhatCannotHold) {
  const std::array<Interval, 3> box{{{2, 3}, {-1, 1}, {0, 0}}};
  const Expression half_disc = is_less(y, Expression::apply(Operation::sqrt, {1 - x * x}));
  EXPECT_FALSE(bounds_of(Program({half_disc}), box, 0).may_be_true());
  EXPECT_FALSE(bounds_of(Program({is_less(Expression::radius(), 2)}), box, 0).may_be_true());
  EXPECT_FALSE(bounds_of(Program({is_less(Expression::radius(), 4)}), box, 0).may_be_false());
}

}  // namespace
}  // namespace squall::test
