#pragma once

#include <span>
#include <string>

namespace squall {

struct SeriesEntry {
  std::string file_name;
  double time = 0;
};

/// The index from which ParaView learns the time of each snapshot.
std::string series_text(std::span<const SeriesEntry> entries);

}  // namespace squall
