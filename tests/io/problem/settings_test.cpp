#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "io/problem/override.hpp"
#include "io/problem/toml.hpp"
#include "io/problem/values.hpp"
#include "tests/io/problem/refusal.hpp"

namespace squall {
namespace {

auto toml_refused(std::string_view text, std::initializer_list<std::string_view> parts) {
  return is_refused([&] { parse_toml(text, "f"); }, parts);
}

TEST(Toml, KeepsOrderAndLines) {
  const std::string text = "[b]\nz = 1\na = [2.0, \"x\"]\n\n[[a]]\n\"odd key\" = true\n";
  const Setting document = parse_toml(text, "f");
  EXPECT_EQ(to_toml(document), text);
  EXPECT_EQ(document.origins().at("b.a[1]"), "f:3");
  EXPECT_EQ(document.origins().at("a[0].\"odd key\""), "f:6");
}

TEST(Toml, NumbersAndTextReadBackExactly) {
  std::mt19937_64 random(3);
  std::vector<double> numbers{0.0, -0.0, 1e15, 1e16, 1e22, 0.1};
  while (numbers.size() < 1000) {
    if (const auto number = std::bit_cast<double>(random()); std::isnormal(number))
      numbers.push_back(number);
  }
  for (const double number : numbers) {
    const Setting again = parse_toml_value(to_toml_value({number})).value();
    EXPECT_EQ(bits_of(std::get<double>(again.value)), bits_of(number)) << number;
  }
  const std::string text = "a \"b\" 'c' \\ \t\n é";
  EXPECT_EQ(std::get<std::string>(parse_toml_value(to_toml_value({text})).value().value), text);
}

TEST(Toml, ExplainsCommonSlips) {
  EXPECT_TRUE(toml_refused("[fluid]\ngamma = 1,4", {"f:2: fluid.gamma: ", "point, not a comma"}));
  EXPECT_TRUE(toml_refused("a = 2*pi", {"f:1: a: ", "in quotes"}));
  EXPECT_TRUE(toml_refused("a = hllc", {"in quotes"}));
  EXPECT_TRUE(toml_refused("a = [0, .5]", {"digit on each side"}));
  EXPECT_TRUE(toml_refused("a = [0., 1.]", {"digit on each side"}));
  EXPECT_TRUE(toml_refused("a = [0, 2*pi]", {"in quotes"}));
  EXPECT_TRUE(toml_refused("a = [0, 1\nb = 2", {"closing brackets"}));
  EXPECT_TRUE(toml_refused("a = True", {"lower case"}));
  EXPECT_TRUE(toml_refused("a = “x”", {"curly quotes"}));
  EXPECT_TRUE(toml_refused("a = 1\na = 2", {"f:2", "only once"}));
  EXPECT_TRUE(toml_refused("# a\rb = 1\r", {"line ends"}));
  EXPECT_TRUE(toml_refused("a: 1", {"key = value"}));
  EXPECT_TRUE(toml_refused("# caf\xe9\na = 1", {"UTF-8"}));
  EXPECT_TRUE(toml_refused("a = 2020-01-01", {"f:1: a: ", "date"}));
}

TEST(Toml, RefusesWhatIsPastItsLimits) {
  EXPECT_TRUE(toml_refused(repeated("\n", max_document_bytes + 1), {"limit of 1048576 bytes"}));
  EXPECT_TRUE(toml_refused(repeated("a.", 100000) + "a = 1", {"f:1", "line is over the limit"}));
  EXPECT_TRUE(toml_refused(repeated("a.", 9000) + "a = 1", {"nested over the limit"}));
}

std::string overridden(std::string_view assignment) {
  Setting document = parse_toml("[a]\nb = 1\n[[line]]\nname = \"axis\"", "f");
  apply_override(document, assignment);
  return to_toml_value(document);
}

TEST(Override, TakesTomlOrElseAString) {
  EXPECT_TRUE(overridden("a.b=[1,2.5]").starts_with("{ a = { b = [1, 2.5] }"));
  EXPECT_TRUE(overridden("a.b = ctu").starts_with(R"({ a = { b = "ctu" })"));
  EXPECT_TRUE(overridden("a.b=x==1").starts_with(R"({ a = { b = "x==1" })"));
  EXPECT_TRUE(overridden("a.b=2\nc=3").starts_with(R"({ a = { b = "2\nc=3" })"));
  EXPECT_TRUE(overridden("new.key=true").ends_with("new = { key = true } }"));
}

TEST(Override, FindsEntriesByNameOrNumber) {
  EXPECT_TRUE(overridden("line.axis.points=5").ends_with(R"([{ name = "axis", points = 5 }] })"));
  EXPECT_EQ(overridden("line[0].points=5"), overridden("line.axis.points=5"));
}

TEST(Override, RefusesKeysThatLeadNowhere) {
  EXPECT_TRUE(is_refused([] { overridden("line.axes.points=5"); }, {"--set: ", "mean \"axis\""}));
  EXPECT_TRUE(is_refused([] { overridden("line[1].points=5"); }, {"line has 1"}));
  EXPECT_TRUE(is_refused([] { overridden("a.b.c=5"); }, {"a.b is not a table"}));
  EXPECT_TRUE(is_refused([] { overridden("a..b=5"); }, {"not a key"}));
  EXPECT_TRUE(is_refused([] { overridden("a.b"); }, {"KEY=VALUE"}));
}

/// The constant `a` among these definitions.
Formula first_constant(const std::string& definitions) {
  const Setting document = parse_toml(definitions, "f");
  Scope scope;
  for (const Setting& constant : document.children) scope.define(constant);
  return scope.read(*document.find("a"));
}

TEST(Scope, ResolvesConstantsInAnyOrder) {
  EXPECT_EQ(first_constant("a = 'b + c'\nc = 2\nb = 'c^3'").expression.constant(), 10);
  const Formula moving = first_constant("a = 'b*t'\nb = 'c'\nc = 'x + r'");
  EXPECT_EQ(moving.expression.evaluate({3, 4, 0}, 2), 16);
  EXPECT_EQ(describe_use(moving, "x"), "it uses x through the constant b");
}

TEST(Scope, BlamesTheConstantAtFault) {
  EXPECT_TRUE(is_refused([] { first_constant("a = 'b'\nb = 'a'"); }, {"f:2: b: ", "b -> a -> b"}));
  EXPECT_TRUE(is_refused([] { first_constant("a = 'b'\nb = '1/0'"); }, {"f:2: b: ", "finite"}));
  EXPECT_TRUE(is_refused([] { first_constant("a = nan"); }, {"f:1: a: ", "finite"}));
}

std::string chain_of_constants(int links, const std::string& step) {
  std::string text = fmt::format("a = 'c{}'\nc0 = 'x'\n", links);
  for (int i = 1; i <= links; ++i) {
    text +=
        fmt::format("c{} = '{}'\n", i, fmt::format(fmt::runtime(step), fmt::format("c{}", i - 1)));
  }
  return text;
}

TEST(Scope, BoundsChainsOfConstants) {
  // Written out, this one would have 2^990 terms.
  const Formula doubled = first_constant(chain_of_constants(990, "{0} + {0}"));
  EXPECT_EQ(doubled.expression.evaluate({1, 0, 0}, 0), std::ldexp(1, 990));
  EXPECT_TRUE(is_refused([] { first_constant(chain_of_constants(990, "sin(cos({}))")); },
                         {"c501: ", "limit of 1000"}));
}

}  // namespace
}  // namespace squall
