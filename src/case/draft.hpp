// A problem while its file is being read, and the kinds of value that its keys hold.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "io/problem/schema.hpp"
#include "io/problem/values.hpp"
#include "src/case/problem.hpp"

namespace squall {

/// Each kind stores what it reads in `target`. The draft and the targets outlive the kinds.
class Draft {
 public:
  Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  template <class Target>
  Kind number(Target& target, const Range& range = {}) {
    return {range.describe("number"), [this, &target, range](const Setting& setting) {
              target = read_number(setting, scope, range);
            }};
  }

  /// `range` lies within what `Integer` holds.
  template <class Integer, class Target>
  Kind integer(Target& target, const Range& range) {
    return {range.describe("whole number"), [this, &target, range](const Setting& setting) {
              target = static_cast<Integer>(read_integer(setting, scope, range));
            }};
  }

  template <class Target>
  static Kind choice(Target& target, const std::vector<std::pair<std::string, Target>>& meanings) {
    Names words;
    for (const auto& meaning : meanings) words.push_back(meaning.first);
    Kind kind = word(words);
    kind.read = [&target, meanings, words](const Setting& setting) {
      target = meanings[read_choice(setting, words)].second;
    };
    return kind;
  }

  /// One of `words`, checked but not stored.
  static Kind word(const Names& words);
  static Kind flag(bool& target);
  Kind point(Point& target);
  /// An expression of position and time.
  Kind field(Expression& target);
  Kind vector_field(std::array<Expression, 3>& target);

  /// An expression of position, time and the flow's fields.
  Expression read_integrand(const Setting& setting);
  /// Refuses a name that already has a meaning in expressions.
  void check_new_name(const Setting& setting) const;

  [[nodiscard]] int dimension() const { return problem.flow.box.dimension; }

  Problem problem;
  Scope scope;
  Setting initial;  ///< the table as read, from which boundaries take their defaults

 private:
  Expression read_field(const Setting& setting);
  void check_runnable(const Setting& setting, const Formula& formula) const;
  [[nodiscard]] const std::vector<Setting>& one_per_axis(const Setting& setting) const;

  Symbols flow_fields_;  ///< stand-ins, with which an integrand can be compiled
};

}  // namespace squall
