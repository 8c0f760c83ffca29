#pragma once

#include <string_view>

#include "io/problem/setting.hpp"

namespace squall {

/// Applies the "KEY=VALUE" of a `--set`. The value is TOML or else a string. In the key, an entry
/// of a list goes by its `name` or as in "list[0]". Throws `InputError`.
void apply_override(Setting& document, std::string_view assignment);

}  // namespace squall
