#include "io/problem/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>

#include "io/problem/functions.hpp"
#include "io/problem/wording.hpp"

namespace squall {
namespace {

constexpr std::string_view decimal_remedy = "write decimals with a point, as in 1.5";

/// What to write for a word from another language, or else the nearest known name.
std::string remedy_for_unknown(std::string_view name, const Names& known, std::string otherwise) {
  static const std::map<std::string_view, std::string_view> habits{
      {"and", "&&"},       {"or", "||"},           {"not", "!"},
      {"if", "a ? b : c"}, {"where", "a ? b : c"}, {"e", "exp(1)"},
      {"ln", "log"},       {"rho", "density"},     {"rand", "noise(seed)"}};
  const auto habit = habits.find(name);
  if (habit != habits.end()) return fmt::format("write {}", habit->second);
  return suggestion(name, known, std::move(otherwise));
}

bool is_digits(const Token& token) {
  return token.kind == Token::Kind::number &&
         token.text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Recursive descent, with a function per level of precedence, loosest first.
class Parser {
 public:
  Parser(std::string_view text, const Symbols& names)
      : text_(text), names_(names), tokens_(split_into_tokens(text)) {}

  Expression whole() {
    Expression result = choice();
    if (next().kind != Token::Kind::end) refuse_after_value("remove it, or add what it pairs with");
    return result;
  }

 private:
  struct Infix {
    std::string_view sign;
    Operation operation;
  };
  using Level = Expression (Parser::*)();

  Expression choice() {
    Expression condition = either();
    if (!take("?")) return condition;
    const Expression then = nested(&Parser::choice);
    expect(":", "write a choice as condition ? a : b");
    return checked(select(condition, then, nested(&Parser::choice)));
  }

  Expression either() { return chain(&Parser::both, {{"||", Operation::logical_or}}); }
  Expression both() { return chain(&Parser::comparison, {{"&&", Operation::logical_and}}); }

  Expression comparison() {
    Expression left = sum();
    if (!at_comparison()) return left;
    const std::string_view sign = tokens_[position_++].text;
    Expression right = sum();
    if (at_comparison()) {
      refuse(next(), "chained comparisons",
             fmt::format("write a {} x && x {} b", sign, next().text));
    }
    if (sign == "==") return combine(Operation::equal, left, right);
    if (sign == "!=") return combine(Operation::not_equal, left, right);
    if (sign.front() == '>') std::swap(left, right);
    return combine(sign.back() == '=' ? Operation::less_equal : Operation::less, left, right);
  }

  Expression sum() {
    return chain(&Parser::product, {{"+", Operation::add}, {"-", Operation::subtract}});
  }
  Expression product() {
    return chain(&Parser::prefixed, {{"*", Operation::multiply}, {"/", Operation::divide}});
  }

  Expression prefixed() {
    if (take("+")) return nested(&Parser::prefixed);
    if (take("-")) return checked(-nested(&Parser::prefixed));
    if (!take("!")) return power();
    return checked(Expression::apply(Operation::logical_not, {nested(&Parser::prefixed)}));
  }

  Expression power() {
    Expression base = value();
    if (!take("^") && !take("**")) return base;
    return combine(Operation::power, base, nested(&Parser::prefixed));
  }

  Expression value() {
    const Token& token = next();
    if (take("(")) {
      Expression inner = nested(&Parser::choice);
      expect(")", "close the bracket");
      return inner;
    }
    if (token.kind != Token::Kind::number && token.kind != Token::Kind::name) {
      refuse(token, "a value is missing", "put a number, a name or a bracket there");
    }
    ++position_;
    if (token.kind == Token::Kind::number) return token.value;
    if (const Function* function = find_function(token.text)) return call(token, *function);
    const auto meaning = names_.find(std::string(token.text));
    if (meaning == names_.end()) refuse_unknown(token);
    return meaning->second;
  }

  Expression call(const Token& name, const Function& function) {
    if (!take("("))
      refuse(name, "a function without brackets", fmt::format("write {}(...)", name.text));
    std::vector<Expression> arguments;
    const Token* doubtful_comma = nullptr;
    while (next().text != ")" || !arguments.empty()) {
      arguments.push_back(nested(&Parser::choice));
      if (at_comma_between_digits()) doubtful_comma = &next();
      if (!take(",")) break;
    }
    expect(")", "close the bracket");

    const int needed = function.argument_count();
    if (doubtful_comma != nullptr && std::ssize(arguments) > needed) {
      refuse(*doubtful_comma, "a decimal comma",
             fmt::format("{}{}", decimal_remedy,
                         function.takes_more ? ", or put a space after the comma" : ""));
    }
    if (std::ssize(arguments) == needed) return checked(function(std::move(arguments)));
    if (std::ssize(arguments) < needed || !function.takes_more) {
      refuse(
          name, fmt::format("the wrong number of arguments ({})", arguments.size()),
          fmt::format("{} takes {}{}", name.text, needed, function.takes_more ? " or more" : ""));
    }
    Expression result = arguments.front();
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      result = checked(function({result, arguments[i]}));
    }
    return result;
  }

  /// Operands of the next level, joined from the left.
  Expression chain(Level operand, std::initializer_list<Infix> infixes) {
    Expression result = (this->*operand)();
    while (true) {
      const auto* infix = std::find_if(infixes.begin(), infixes.end(),
                                       [&](const Infix& each) { return each.sign == next().text; });
      if (infix == infixes.end()) return result;
      ++position_;
      result = combine(infix->operation, result, (this->*operand)());
    }
  }

  /// All recursion passes through here.
  Expression nested(Level level) {
    if (++nesting_ > max_expression_nesting) {
      refuse(next(), fmt::format("nesting over the limit of {}", max_expression_nesting),
             "move inner parts to [constants]");
    }
    Expression result = (this->*level)();
    --nesting_;
    return result;
  }

  [[nodiscard]] Expression combine(Operation operation, const Expression& a,
                                   const Expression& b) const {
    return checked(Expression::apply(operation, {a, b}));
  }

  [[nodiscard]] Expression checked(Expression expression) const {
    if (expression.depth() > max_expression_depth) {
      refuse(next(),
             fmt::format("a chain of operations over the limit of {}", max_expression_depth),
             "group long sums and products in brackets; constants count too");
    }
    return expression;
  }

  [[nodiscard]] const Token& next() const { return tokens_[position_]; }

  bool take(std::string_view sign) {
    if (next().text != sign) return false;
    ++position_;
    return true;
  }

  void expect(std::string_view sign, std::string_view remedy) {
    if (take(sign)) return;
    if (next().kind == Token::Kind::end) refuse(next(), in_quotes(sign) + " is missing", remedy);
    refuse_after_value(remedy);
  }

  [[nodiscard]] bool at_comparison() const {
    const std::string_view sign = next().text;
    return sign.starts_with('<') || sign.starts_with('>') || sign.ends_with('=');
  }

  /// As in "1,5", which is one and a half in much of the world.
  [[nodiscard]] bool at_comma_between_digits() const {
    if (next().text != ",") return false;
    const Token& before = tokens_[position_ - 1];
    const Token& after = tokens_[position_ + 1];
    return is_digits(before) && after.kind == Token::Kind::number &&
           after.text.find('.') == std::string_view::npos &&
           after.offset == before.offset + before.text.size() + 1;
  }

  /// A value is complete, and the next token can neither continue nor end it.
  [[noreturn]] void refuse_after_value(std::string_view remedy) const {
    const Token& token = next();
    if (at_comma_between_digits()) refuse(token, "a decimal comma", decimal_remedy);
    if (token.text == ",") refuse(token, "a comma outside a function's arguments", decimal_remedy);
    if (token.kind == Token::Kind::sign && token.text != "(") {
      refuse(token, "unexpected " + in_quotes(token.text), remedy);
    }
    if (token.kind == Token::Kind::number && tokens_[position_ - 1].kind == Token::Kind::number) {
      refuse(token, "two numbers in a row", "write a number with one point and no spaces");
    }
    if (lower_case(token.text) == "d" || lower_case(token.text) == "d0") {
      refuse(token, "a Fortran exponent", "write e in its place, as in 1e-3, or * for a product");
    }
    refuse(token, "an operator is missing",
           remedy_for_unknown(
               token.text, {},
               fmt::format("for a product write {}*{}", tokens_[position_ - 1].text, token.text)));
  }

  [[noreturn]] void refuse_unknown(const Token& name) const {
    if (next().text == "(") {
      const Names known = function_names();
      refuse(name, "unknown function " + in_quotes(name.text),
             remedy_for_unknown(name.text, known, "use " + listed(known)));
    }
    Names known;
    for (const auto& entry : names_) known.push_back(entry.first);
    refuse(name, "unknown name " + in_quotes(name.text),
           remedy_for_unknown(name.text, known, "define it under [constants]"));
  }

  [[noreturn]] void refuse(const Token& token, std::string_view fault,
                           std::string_view remedy) const {
    throw ExpressionError(text_, token.offset, fault, remedy);
  }

  std::string_view text_;
  const Symbols& names_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int nesting_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text, const Symbols& names) {
  return Parser(text, names).whole();
}

}  // namespace squall
