#include "io/snapshot/series.hpp"

#include <nlohmann/json.hpp>

namespace squall {

std::string series_text(std::span<const SeriesEntry> entries) {
  nlohmann::json files = nlohmann::json::array();
  for (const auto& [name, time] : entries) files.push_back({{"name", name}, {"time", time}});
  return nlohmann::json{{"file-series-version", "1.0"}, {"files", files}}.dump(2) + '\n';
}

}  // namespace squall
