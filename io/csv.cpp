#include "io/csv.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

namespace squall {

std::string csv_header(std::span<const std::string> names) {
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string csv_row(std::span<const double> values) {
  return fmt::format("{:.17g}\n", fmt::join(values, ","));
}

CsvColumns parse_csv(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::string line;
  std::getline(lines, line);
  std::vector<std::string> names;
  std::istringstream header(line);
  for (std::string name; std::getline(header, name, ',');) names.push_back(name);
  CsvColumns columns;
  while (std::getline(lines, line)) {
    std::istringstream row(line);
    std::string value;
    for (const std::string& name : names) {
      std::getline(row, value, ',');
      columns[name].push_back(std::strtod(value.c_str(), nullptr));
    }
  }
  return columns;
}

}  // namespace squall
