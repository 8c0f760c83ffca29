// Which part of a force's history to average.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace squall {

/// Values at ascending times, with straight lines between. There is at least one.
struct Signal {
  std::span<const double> times;
  std::vector<double> values;

  /// The value itself if `from` and `to` are both the last time.
  [[nodiscard]] double mean(double from, double to) const;
  /// The root of the mean square about that.
  [[nodiscard]] double deviation(double from, double to) const;
};

struct Settled {
  double from;
  double to;
  std::optional<double> frequency{};  ///< of shedding; the span is then whole cycles
};

/// Looks at the second half of the run: for the cycles of a lift that oscillates, without those in
/// which it still grows; else for the last quarter; or, if the drag only creeps, for the last
/// value.
Settled find_settled(const Signal& drag, const Signal& lift);

}  // namespace squall
