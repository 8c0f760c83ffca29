#include <fmt/format.h>

#include "src/version.hpp"

int main() { fmt::print("squall {}\n", squall::version()); }
