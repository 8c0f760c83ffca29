#pragma once

#include <string>

namespace squall {

/// The page docs/problem-file.md, made from the declarations of the keys.
std::string problem_reference();

}  // namespace squall
