// Small charts, as one SVG image that needs no other file.
#pragma once

#include <string>
#include <vector>

namespace squall {

struct Series {
  std::string name;            ///< for the legend, if any
  std::vector<double> values;  ///< one for each column; NaN leaves a gap in a line
  bool is_guide = false;       ///< drawn dashed and grey
};

struct Chart {
  enum class Style { lines, logarithmic_lines, stacked_bars };

  std::string title;
  Style style;
  std::vector<Series> series;
};

/// The charts share their horizontal axis, which has evenly spaced `columns`. Text is UTF-8.
std::string draw_charts(const std::string& title, const std::string& axis,
                        const std::vector<std::string>& columns, const std::vector<Chart>& charts);

}  // namespace squall
