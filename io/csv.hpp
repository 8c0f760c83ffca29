#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

/// Names are identifiers, so none needs quotes.
std::string csv_header(std::span<const std::string> names);

/// With 17 digits, which read back to the same bits.
std::string csv_row(std::span<const double> values);

using CsvColumns = std::map<std::string, std::vector<double>>;

/// Reads what these two wrote. Without a row there are no columns.
CsvColumns parse_csv(std::string_view text);

}  // namespace squall
