#include "src/run/deadline.hpp"

#include <algorithm>
#include <regex>

namespace squall {
namespace {

/// About 40 MB/s.
constexpr double slow_seconds_per_cell = 1e-6;
/// The queue's clock starts before the process does, and stops after it.
constexpr double spare_fraction = 0.05;
constexpr double most_spare_seconds = 60;

}  // namespace

std::optional<double> parse_walltime(const std::string& text) {
  static const std::regex form(R"((?:(\d{1,3})-)?(\d{1,4}):([0-5]?\d):([0-5]?\d))");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return std::nullopt;
  const auto part = [&](int n) { return parts[n].matched ? std::stod(parts[n]) : 0; };
  const double seconds = ((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4);
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

void Deadline::note_step(double seconds) { longest_step_ = std::max(longest_step_, seconds); }

void Deadline::note_checkpoint(double seconds, double cells) { write_ = {seconds, cells}; }

bool Deadline::is_near(double seconds_so_far, double cells) const {
  if (!limit_) return false;
  const double write = write_ ? write_->seconds * std::max(cells / write_->cells, 1.0)
                              : slow_seconds_per_cell * cells;
  const double spare = std::min(spare_fraction * *limit_, most_spare_seconds);
  // A step, a checkpoint and a snapshot, each taking twice as long as expected.
  return seconds_so_far + 2 * (longest_step_ + 2 * write) + spare >= *limit_;
}

}  // namespace squall
