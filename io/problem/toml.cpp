// The only file that includes toml++, which is slow to compile.
#include "io/problem/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "amr/errors.hpp"
#include "io/problem/syntax_hint.hpp"

namespace squall {
namespace {

/// Fills in `setting`, which is already in its place in the tree.
void convert(const toml::node& node, const std::string& file, int nesting, Setting& setting) {
  setting.origin = fmt::format("{}:{}", file, node.source().begin.line);
  setting.source = Setting::Source::file;
  if (nesting > max_document_nesting) {
    setting.refuse(
        fmt::format("nested over the limit of {}; no key lies that deep", max_document_nesting));
  }
  if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<std::string_view, const toml::node*>> members;
    for (const auto& [name, member] : *table) members.emplace_back(name.str(), &member);
    std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    for (const auto& [name, member] : members) {
      convert(*member, file, nesting + 1, setting.add({}, std::string(name)));
    }
  } else if (const toml::array* array = node.as_array()) {
    setting.value = Setting::List{};
    for (const toml::node& item : *array) convert(item, file, nesting + 1, setting.add({}));
  } else if (node.is_boolean()) {
    setting.value = node.as_boolean()->get();
  } else if (node.is_integer()) {
    setting.value = node.as_integer()->get();
  } else if (node.is_floating_point()) {
    setting.value = node.as_floating_point()->get();
  } else if (node.is_string()) {
    setting.value = node.as_string()->get();
  } else {
    setting.refuse("found a date or a time of day; write a number, or text in quotes");
  }
}

/// Also bounds toml++'s recursion, which goes one call deeper for each part of a dotted key.
std::vector<std::string_view> checked_lines(std::string_view text, const std::string& file) {
  if (text.size() > max_document_bytes) {
    throw InputError(
        fmt::format("{}: the file is over the limit of {} bytes; is it a problem file?", file,
                    max_document_bytes));
  }
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start <= text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
    if (lines.back().size() > max_line_length) {
      throw InputError(fmt::format("{}:{}: the line is over the limit of {} characters; split it",
                                   file, lines.size(), max_line_length));
    }
  }
  return lines;
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_key(const std::string& name) {
  return is_bare_key(name) ? name : toml_string(name);
}

std::string toml_float(double number) {
  const std::string text = fmt::format("{}", number);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

bool is_list_of_tables(const Setting& setting) {
  return setting.is<Setting::List>() && !setting.children.empty() &&
         std::all_of(setting.children.begin(), setting.children.end(),
                     [](const Setting& item) { return item.is<Setting::Table>(); });
}

void write_table(const Setting& table, const std::string& prefix, std::string& out) {
  for (const Setting& member : table.children) {
    if (member.is<Setting::Table>() || is_list_of_tables(member)) continue;
    out += fmt::format("{} = {}\n", toml_key(member.name), to_toml_value(member));
  }
  for (const Setting& member : table.children) {
    const std::string path = prefix + toml_key(member.name);
    if (member.is<Setting::Table>()) {
      out += fmt::format("{}[{}]\n", out.empty() ? "" : "\n", path);
      write_table(member, path + ".", out);
    } else if (is_list_of_tables(member)) {
      for (const Setting& item : member.children) {
        out += fmt::format("\n[[{}]]\n", path);
        write_table(item, path + ".", out);
      }
    }
  }
}

}  // namespace

Setting parse_toml(std::string_view text, const std::string& file) {
  const std::vector<std::string_view> lines = checked_lines(text, file);
  Setting document;
  try {
    convert(toml::parse(text), file, 0, document);
  } catch (const toml::parse_error& error) {
    const std::size_t line = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
    throw InputError(fmt::format("{}:{}: {}", file, line,
                                 explain_syntax_error({lines.data(), line}, error.description())));
  }
  document.origin = file;
  return document;
}

std::optional<Setting> parse_toml_value(std::string_view text) {
  try {
    Setting document = parse_toml(fmt::format("value = {}", text), "");
    if (document.children.size() != 1) return std::nullopt;
    return std::move(document.children.front());
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string to_toml(const Setting& document) {
  std::string out;
  write_table(document, "", out);
  return out;
}

std::string to_toml_value(const Setting& setting) {
  if (const auto* flag = std::get_if<bool>(&setting.value)) return fmt::to_string(*flag);
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value)) return fmt::to_string(*whole);
  if (const auto* number = std::get_if<double>(&setting.value)) return toml_float(*number);
  if (const auto* text = std::get_if<std::string>(&setting.value)) return toml_string(*text);
  const bool is_table = setting.is<Setting::Table>();
  Names items;
  for (const Setting& child : setting.children) {
    items.push_back((is_table ? toml_key(child.name) + " = " : "") + to_toml_value(child));
  }
  const std::string row = fmt::format("{}", fmt::join(items, ", "));
  if (is_table) return fmt::format("{{ {} }}", row);
  constexpr std::size_t widest_row = 80;
  if (row.size() <= widest_row) return "[" + row + "]";
  return fmt::format("[\n  {},\n]", fmt::join(items, ",\n  "));
}

bool is_bare_key(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

}  // namespace squall
