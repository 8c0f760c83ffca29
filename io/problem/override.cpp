#include "io/problem/override.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "amr/errors.hpp"
#include "io/problem/toml.hpp"

namespace squall {
namespace {

constexpr const char* override_origin = "--set";

[[noreturn]] void refuse(std::string_view key, std::string_view message) {
  throw InputError(fmt::format("{}: {}: {}", override_origin, key, message));
}

Setting& named_entry(Setting& list, std::string_view name) {
  Names names;
  for (Setting& entry : list.children) {
    const Setting* own = entry.find("name");
    if (own == nullptr || !own->is<std::string>()) continue;
    names.push_back(std::get<std::string>(own->value));
    if (names.back() == name) return entry;
  }
  refuse(list.key_of(name),
         fmt::format("{} has no entry of that name; {}", list.key,
                     suggestion(name, names, fmt::format("pick one as in {}[0]", list.key))));
}

Setting& member(Setting& parent, std::string_view name) {
  if (parent.is<Setting::List>()) return named_entry(parent, name);
  if (!parent.is<Setting::Table>()) {
    refuse(parent.key_of(name), fmt::format("{} is not a table; set it as a whole", parent.key));
  }
  if (Setting* found = parent.find(name)) return *found;
  return parent.add({.origin = override_origin, .source = Setting::Source::added},
                    std::string(name));
}

/// `index` is the "0]" of "list[0]".
Setting& numbered_entry(Setting& list, std::string_view index) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(index.begin(), index.end(), number);
  const std::size_t count = list.is<Setting::List>() ? list.children.size() : 0;
  if (error != std::errc{} || std::string_view(end, index.end()) != "]" || number >= count) {
    refuse(fmt::format("{}[{}", list.key, index),
           fmt::format("there is no such entry; {} has {}, counted from 0", list.key, count));
  }
  return list.children[number];
}

Setting& setting_at(Setting& document, std::string_view key) {
  Setting* setting = &document;
  int nesting = 0;
  for (std::size_t start = 0; start <= key.size();) {
    const std::string_view part = key.substr(start, key.find('.', start) - start);
    if (part.empty() || ++nesting > max_document_nesting) {
      refuse(in_quotes(key), "this is not a key; write one such as mesh.cells");
    }
    const std::size_t bracket = part.find('[');
    setting = &member(*setting, part.substr(0, bracket));
    if (bracket != std::string_view::npos)
      setting = &numbered_entry(*setting, part.substr(bracket + 1));
    start += part.size() + 1;
  }
  return *setting;
}

}  // namespace

void apply_override(Setting& document, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    refuse(in_quotes(assignment), "there is no value; write KEY=VALUE, as in time.end=0.5");
  }
  Setting& target = setting_at(document, trimmed(assignment.substr(0, equals)));
  const std::string_view text = trimmed(assignment.substr(equals + 1));
  Setting value = parse_toml_value(text).value_or(Setting{std::string(text)});
  const bool is_new = target.source == Setting::Source::added;
  value.set_origin(override_origin, is_new ? Setting::Source::added : Setting::Source::replaced);
  target.replace_with(std::move(value));
}

}  // namespace squall
