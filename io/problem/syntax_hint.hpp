#pragma once

#include <span>
#include <string>
#include <string_view>

namespace squall {

/// "key: what is wrong; what to do" for the last of `lines`, on which the TOML parser gave up
/// with `complaint`.
std::string explain_syntax_error(std::span<const std::string_view> lines,
                                 std::string_view complaint);

}  // namespace squall
