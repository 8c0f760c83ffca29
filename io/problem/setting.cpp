#include "io/problem/setting.hpp"

#include <fmt/format.h>

#include <utility>

#include "amr/errors.hpp"
#include "io/problem/toml.hpp"

namespace squall {
namespace {

void set_key(Setting& setting, std::string key) {
  setting.key = std::move(key);
  for (std::size_t i = 0; Setting & child : setting.children) {
    set_key(child, setting.is<Setting::List>() ? fmt::format("{}[{}]", setting.key, i++)
                                               : setting.key_of(child.name));
  }
}

std::string described(const Setting& setting) {
  if (setting.is<Setting::Table>()) return "a table";
  if (setting.is<Setting::List>()) return fmt::format("a list of {}", setting.children.size());
  if (setting.is<std::string>())
    return "the text " + in_quotes(std::get<std::string>(setting.value));
  return to_toml_value(setting);
}

}  // namespace

const Setting* Setting::find(std::string_view member) const {
  if (!is<Table>()) return nullptr;
  for (const Setting& child : children) {
    if (child.name == member) return &child;
  }
  return nullptr;
}

Setting* Setting::find(std::string_view member) {
  return const_cast<Setting*>(std::as_const(*this).find(member));
}

Names Setting::member_names() const {
  Names names;
  for (const Setting& child : children) names.push_back(child.name);
  return names;
}

std::string Setting::key_of(std::string_view member) const {
  const bool plain = is_bare_key(member) && member.size() <= max_name_length;
  return key + (key.empty() ? "" : ".") + (plain ? std::string(member) : in_quotes(member));
}

Setting& Setting::add(Setting child, std::string member) {
  set_key(child, is<List>() ? fmt::format("{}[{}]", key, children.size()) : key_of(member));
  child.name = std::move(member);
  return children.emplace_back(std::move(child));
}

void Setting::wrap_in(Setting parent, std::string member) {
  parent.set_origin(origin, source);
  parent.add(*this, std::move(member));
  replace_with(std::move(parent));
}

void Setting::replace_with(Setting other) {
  other.name = name;
  set_key(other, key);
  *this = std::move(other);
}

void Setting::set_origin(const std::string& new_origin, Source new_source) {
  origin = new_origin;
  source = new_source;
  for (Setting& child : children) child.set_origin(new_origin, new_source);
}

void Setting::refuse(std::string_view message) const {
  throw InputError(fmt::format("{}: {}: {}", origin, key, message));
}

void Setting::refuse_type(std::string_view expected) const {
  refuse(fmt::format("found {}; expected {}", described(*this), expected));
}

std::map<std::string, std::string> Setting::origins() const {
  std::map<std::string, std::string> result;
  if (is_given()) result[key] = origin;
  for (const Setting& child : children) result.merge(child.origins());
  return result;
}

}  // namespace squall
