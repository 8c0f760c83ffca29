#pragma once

#include <string_view>

namespace squall {

/// "major.minor.patch"
std::string_view version();

}  // namespace squall
