#include "io/csv.hpp"

#include <fmt/format.h>

namespace squall {

std::string csv_header(std::span<const std::string> names) {
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string csv_row(std::span<const double> values) {
  return fmt::format("{:.17g}\n", fmt::join(values, ","));
}

}  // namespace squall
