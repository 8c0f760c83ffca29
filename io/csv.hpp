#pragma once

#include <span>
#include <string>

namespace squall {

/// Names are identifiers, so none needs quotes.
std::string csv_header(std::span<const std::string> names);

/// With 17 digits, which read back to the same bits.
std::string csv_row(std::span<const double> values);

}  // namespace squall
