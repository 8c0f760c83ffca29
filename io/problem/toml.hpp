// TOML text to settings and back.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/problem/setting.hpp"

namespace squall {

inline constexpr std::size_t max_document_bytes = 1 << 20;
inline constexpr std::size_t max_line_length = 20000;
/// Of a name that the user makes up.
inline constexpr std::size_t max_name_length = 64;
/// Of tables and lists in one another.
inline constexpr int max_document_nesting = 16;

/// Throws `InputError`. `file` begins each origin.
Setting parse_toml(std::string_view text, const std::string& file);

/// What may follow "key = ", or nothing if the text is not that.
std::optional<Setting> parse_toml_value(std::string_view text);

/// Keeps the order of keys, which toml++ would sort. Numbers read back to the same bits.
std::string to_toml(const Setting& document);
std::string to_toml_value(const Setting& setting);

/// Whether TOML takes this key without quotes.
bool is_bare_key(std::string_view name);

}  // namespace squall
