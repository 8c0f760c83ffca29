#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/scale/chart.hpp"
#include "src/scale/results.hpp"

namespace squall {
namespace {

using Runs = std::vector<Measurement>;
using Style = Chart::Style;

template <class Figure>
std::vector<double> each(const Runs& runs, Figure figure) {
  std::vector<double> values;
  for (const Measurement& run : runs) values.push_back(figure(run));
  return values;
}

Chart speedup(const Runs& runs) {
  const auto ideal = [&](const Measurement& run) { return 1.0 * run.ranks / runs.front().ranks; };
  return {"Speed-up",
          Style::logarithmic_lines,
          {{"measured", each(runs, [](const Measurement& run) { return run.speedup; })},
           {"ideal", each(runs, ideal), true}}};
}

Chart efficiency(const Runs& runs) {
  return {"Efficiency, %",
          Style::lines,
          {{"measured", each(runs, [](const Measurement& run) { return 100 * run.efficiency; })},
           {"ideal", std::vector(runs.size(), 100.0), true}}};
}

Chart phases(const Runs& runs) {
  Chart chart{"Seconds by phase, mean of the ranks", Style::stacked_bars, {}};
  for (std::size_t i = 0; i < study_phases.size(); ++i) {
    chart.series.push_back(
        {study_phases[i], each(runs, [&](const Measurement& run) { return run.phases[i]; })});
  }
  return chart;
}

Chart imbalance(const Runs& runs) {
  Chart chart{"Imbalance: most leaves on a rank / mean", Style::lines, {}};
  std::size_t levels = 0;
  for (const Measurement& run : runs) levels = std::max(levels, run.imbalance_per_level.size());
  for (std::size_t level = 0; level < levels; ++level) {
    const auto of_level = [&](const Measurement& run) {
      return level < run.imbalance_per_level.size() ? run.imbalance_per_level[level] : NAN;
    };
    chart.series.push_back({fmt::format("level {}", level), each(runs, of_level)});
  }
  return chart;
}

Chart traffic(const Runs& runs) {
  const auto megabytes = [](const Measurement& run) {
    return 1e-6 * static_cast<double>(run.bytes_sent) / run.ranks;
  };
  return {"MB sent by each rank", Style::stacked_bars, {{"", each(runs, megabytes)}}};
}

}  // namespace

std::string results_plot(const Results& results) {
  const Runs& runs = results.runs;
  std::vector<std::string> columns;
  for (const Measurement& run : runs) columns.push_back(std::to_string(run.ranks));
  return draw_charts(
      results.title(), "ranks", columns,
      {speedup(runs), efficiency(runs), phases(runs), imbalance(runs), traffic(runs)});
}

}  // namespace squall
