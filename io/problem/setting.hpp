// A TOML document as a tree in which every value knows where it was written.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/problem/wording.hpp"

namespace squall {

struct Setting {
  struct List {};
  struct Table {};
  enum class Source { file, replaced, added, preset };  ///< the middle two by `--set`

  std::variant<Table, List, bool, std::int64_t, double, std::string> value{};
  std::vector<Setting> children{};  ///< of a list or a table, in the order written
  std::string name{};               ///< in its table
  std::string key{};                ///< such as "output.line[0].points"
  std::string origin{};             ///< "file:line" or "--set"; for a default, that of its table
  Source source = Source::preset;

  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(value);
  }
  [[nodiscard]] bool is_given() const { return source != Source::preset; }

  /// The member of a table, or null.
  [[nodiscard]] const Setting* find(std::string_view member) const;
  Setting* find(std::string_view member);
  [[nodiscard]] Names member_names() const;
  [[nodiscard]] std::string key_of(std::string_view member) const;

  /// Adds a child to this list, or under `member` to this table.
  Setting& add(Setting child, std::string member = {});
  /// Becomes `parent`, an empty list or table, with its old value as the only child.
  void wrap_in(Setting parent, std::string member = {});
  /// Takes over another setting's value, origin and source.
  void replace_with(Setting other);
  /// Marks this setting and all below it.
  void set_origin(const std::string& new_origin, Source new_source);

  /// Throws `InputError` with "origin: key: message".
  [[noreturn]] void refuse(std::string_view message) const;
  /// Refuses a value of the wrong type, saying what is there and what should be.
  [[noreturn]] void refuse_type(std::string_view expected) const;

  /// The origin of each given setting from here down, by key.
  [[nodiscard]] std::map<std::string, std::string> origins() const;
};

}  // namespace squall
