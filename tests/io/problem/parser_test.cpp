#include "io/problem/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "io/problem/functions.hpp"
#include "tests/io/problem/refusal.hpp"

namespace squall {
namespace {

Expression parsed(std::string_view text) {
  return parse_expression(text, {{"x", Expression::coordinate(0)}, {"mach", 3.0}});
}

double value_of(std::string_view text, double x = 2) { return parsed(text).evaluate({x, 0, 0}, 0); }

auto refused(std::string_view text, std::initializer_list<std::string_view> parts) {
  return is_refused<ExpressionError>([&] { parsed(text); }, parts);
}

TEST(Parser, FollowsTheRulesOfPrecedence) {
  const std::vector<std::pair<const char*, double>> cases{{"1 + x*3", 7},
                                                          {"(1 + x)*3", 9},
                                                          {"8 - x - 1", 5},
                                                          {"8/x/2", 2},
                                                          {"1/2", 0.5},
                                                          {"-x^2", -4},
                                                          {"(-x)^2", 4},
                                                          {"x^3^2", 512},
                                                          {"x**3**2", 512},
                                                          {"x^-1", 0.5},
                                                          {"x^-1*4", 2},
                                                          {"3*-x", -6},
                                                          {"+x - -1", 3},
                                                          {"1 + x < 4", 1},
                                                          {"x > 2", 0},
                                                          {"x >= 2", 1},
                                                          {"x <= 1", 0},
                                                          {"3 > x", 1},
                                                          {"x == 2", 1},
                                                          {"x != 2", 0},
                                                          {"1 || x && 0", 1},
                                                          {"!x", 0},
                                                          {"!(x < 1)", 1},
                                                          {"1 < x && x < 3", 1},
                                                          {"x < 1 ? 10 : x < 3 ? 20 : 30", 20},
                                                          {"x ? 0 ? 1 : 2 : 3", 2},
                                                          {"x > 1 ? 1 : 2 + 5", 1},
                                                          {".5 + 1. + 1E2 + 25e-2", 101.75},
                                                          {" mach\t*\r\n x ", 6}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
}

TEST(Parser, CallsEachFunctionByItsUsualName) {
  const double x = 0.6;
  const std::map<std::string, double> cases{
      {"abs(-x)", x},
      {"sign(-x)", -1},
      {"floor(x)", 0},
      {"ceil(x - 0.5)", 1},
      {"round(4*x)", 2},
      {"sqrt(x)", std::sqrt(x)},
      {"cbrt(x)", std::cbrt(x)},
      {"exp(x)", std::exp(x)},
      {"log(x)", std::log(x)},
      {"log2(x)", std::log2(x)},
      {"log10(x)", std::log10(x)},
      {"sin(x)", std::sin(x)},
      {"cos(x)", std::cos(x)},
      {"tan(x)", std::tan(x)},
      {"asin(x)", std::asin(x)},
      {"acos(x)", std::acos(x)},
      {"atan(x)", std::atan(x)},
      {"sinh(x)", std::sinh(x)},
      {"cosh(x)", std::cosh(x)},
      {"tanh(x)", std::tanh(x)},
      {"asinh(x)", std::asinh(x)},
      {"acosh(1 + x)", std::acosh(1 + x)},
      {"atanh(x)", std::atanh(x)},
      {"erf(x)", std::erf(x)},
      {"pow(x, 1.5)", std::pow(x, 1.5)},
      {"mod(-x, 1)", 1 - x},
      {"atan2(x, -1)", std::atan2(x, -1)},
      {"min(3, 1, x, 2)", x},
      {"max(x, 1,5.5)", 5.5},
      {"noise(7)", Expression::noise(7).evaluate({x, 0, 0}, 0)}};
  EXPECT_EQ(cases.size(), functions().size());
  for (const auto& [text, expected] : cases) EXPECT_DOUBLE_EQ(value_of(text, x), expected) << text;
}

TEST(Parser, NeverMisreadsADecimalComma) {
  for (const char* text : {"1,5", "x + 0,5*x", "sin(1,5)", "(1,5)", "max(x,0,5)", "max(0,5, x)",
                           "pow(x, 1,5)", "1,5e-3", "x < 0,5 ? 1 : 2", "x ? 0,5 : 1"}) {
    EXPECT_TRUE(refused(text, {"decimal comma", "1.5"})) << text;
  }
  EXPECT_EQ(value_of("max(1,5)"), 5);
}

TEST(Parser, SaysWhereAFaultIsAndHowToMendIt) {
  EXPECT_TRUE(refused("0 < x <= 1", {"column 7", "a < x && x <= b"}));
  EXPECT_TRUE(refused("x = 1 ? 2 : 3", {"column 3", "=="}));
  EXPECT_TRUE(refused("2mach", {"column 2", "2*mach"}));
  EXPECT_TRUE(refused("x(1 + x)", {"x*("}));
  EXPECT_TRUE(refused("1 + mahc", {"column 5", "did you mean \"mach\""}));
  EXPECT_TRUE(refused("sqr(x)", {"unknown function", "did you mean \"sqrt\""}));
  EXPECT_TRUE(refused("ln(x)", {"write log"}));
  EXPECT_TRUE(refused("x < 1 and x > 0", {"&&"}));
  EXPECT_TRUE(refused("sin x", {"sin(...)"}));
  EXPECT_TRUE(refused("sin()", {"sin takes 1"}));
  EXPECT_TRUE(refused("min(x)", {"2 or more"}));
  EXPECT_TRUE(refused("(1 + x", {"column 7", "close the bracket"}));
  EXPECT_TRUE(refused("1 + x)", {"column 6", "unexpected"}));
  EXPECT_TRUE(refused("x ? 1", {"condition ? a : b"}));
  EXPECT_TRUE(refused("1 +", {"value is missing"}));
  EXPECT_TRUE(refused("", {"value is missing"}));
  EXPECT_TRUE(refused("1 000", {"two numbers"}));
  EXPECT_TRUE(refused("1.5d-3", {"1e-3"}));
  EXPECT_TRUE(refused("1e999", {"out of range"}));
  EXPECT_TRUE(refused("2*π", {"\"π\"", "ASCII"}));
}

TEST(Parser, RefusesWhatIsPastItsLimits) {
  const auto bracketed = [](int depth) {
    return repeated("(", depth) + "x" + repeated(")", depth);
  };
  EXPECT_EQ(value_of(bracketed(max_expression_nesting)), 2);
  EXPECT_TRUE(refused(bracketed(max_expression_nesting + 1), {"nesting"}));
  for (const char* opening : {"-", "x^", "x?1:", "sin("}) {
    EXPECT_TRUE(refused(repeated(opening, 2000) + "x", {"nesting"})) << opening;
  }
  EXPECT_EQ(value_of(repeated("x+", max_expression_depth) + "x", 1), max_expression_depth + 1);
  EXPECT_TRUE(refused(repeated("x+", max_expression_depth + 1) + "x", {"chain"}));
  EXPECT_TRUE(refused(repeated("1+", 5000) + "1", {"10001 characters"}));
}

/// A random sum or product with as few brackets as its meaning allows.
struct Sample {
  std::string text;
  double value;
  int binding;  ///< 0 for a sum, 1 for a product, 2 for a single value
};

Sample random_sample(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 4 == 0) {
    const double number = std::uniform_real_distribution(-9.0, 9.0)(random);
    return random() % 2 == 0 ? Sample{"x", 2, 2} : Sample{fmt::to_string(number), number, 2};
  }
  const Sample a = random_sample(random, depth - 1);
  const Sample b = random_sample(random, depth - 1);
  const int sign = static_cast<int>(random() % 3);
  const int binding = sign / 2;
  const auto operand = [](const Sample& sample, int least) {
    return sample.binding >= least ? sample.text : fmt::format("({})", sample.text);
  };
  return {operand(a, binding) + "+-*"[sign] + operand(b, binding + 1),
          compute(std::array{Operation::add, Operation::subtract, Operation::multiply}[sign],
                  a.value, b.value, 0),
          binding};
}

TEST(Parser, ReadsRandomFormulasAsTheyWereMeant) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Sample sample = random_sample(random, 5);
    EXPECT_EQ(value_of(sample.text), sample.value) << sample.text;
  }
}

TEST(Parser, AcceptsRandomTokensOrPointsToAColumn) {
  const Names pieces{"x", "1", "2.", "(", ")", ",", "-", "^", "<", "?", ":", "max(", " ", "e", "="};
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto count = random() % 7; count > 0; --count) text += pieces[random() % pieces.size()];
    try {
      parsed(text);
      ++accepted;
      EXPECT_EQ(std::ranges::count(text, '('), std::ranges::count(text, ')')) << text;
    } catch (const ExpressionError&) {
      EXPECT_TRUE(refused(text, {" at column ", "; "})) << text;
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace squall
