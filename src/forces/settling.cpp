#include "src/forces/settling.hpp"

#include <algorithm>
#include <cmath>

namespace squall {
namespace {

/// The mean of `f(value)`, by Simpson's rule on each step, which is exact for a square.
template <class F>
double mean_of(const Signal& signal, double from, double to, F f) {
  if (!(to > from)) return f(signal.values.back());
  const auto& [times, values] = signal;
  double sum = 0;
  for (std::size_t n = std::ranges::upper_bound(times, from) - times.begin();
       n < times.size() && times[n - 1] < to; ++n) {
    const double start = std::max(times[n - 1], from);
    const double end = std::min(times[n], to);
    const auto at = [&](double time) {
      return f(std::lerp(signal.values[n - 1], signal.values[n],
                         (time - signal.times[n - 1]) / (signal.times[n] - signal.times[n - 1])));
    };
    sum += (end - start) * (at(start) + 4 * at((start + end) / 2) + at(end)) / 6;
  }
  return sum / (to - from);
}

/// When the signal rises through its mean, on its way from well below to well above.
std::vector<double> rises(const Signal& signal, double from) {
  const auto& [times, values] = signal;
  const double mean = signal.mean(from, times.back());
  const double margin = signal.deviation(from, times.back()) / 2;
  std::vector<double> found;
  bool was_low = false;
  double crossing = 0;
  for (std::size_t n = 1; n < times.size(); ++n) {
    if (times[n - 1] < from) continue;
    const double before = values[n - 1] - mean;
    const double after = values[n] - mean;
    was_low = was_low || before < -margin;
    if (before < 0 && after >= 0)
      crossing = std::lerp(times[n - 1], times[n], before / (before - after));
    if (!was_low || after <= margin) continue;
    found.push_back(crossing);
    was_low = false;
  }
  return found;
}

std::optional<Settled> find_shedding(const Signal& drag, const Signal& lift, double from) {
  constexpr std::size_t least_cycles = 2;
  constexpr int least_rows_per_cycle = 5;
  std::vector<double> starts = rises(lift, from);
  if (starts.size() <= least_cycles) return std::nullopt;
  const double to = starts.back();
  const auto swing = [&](std::size_t first, std::size_t last) {
    return lift.deviation(starts[first], starts[last]);
  };
  std::size_t first = 0;
  const std::size_t last = starts.size() - 1;
  while (last - first > least_cycles && swing(first, first + 1) < 0.98 * swing(first + 1, last))
    ++first;

  const auto cycles = static_cast<double>(last - first);
  const double period = (to - starts[first]) / cycles;
  double scatter = 0;
  for (std::size_t n = first; n < last; ++n)
    scatter += std::abs(starts[n + 1] - starts[n] - period) / cycles;
  const auto rows = std::ranges::lower_bound(lift.times, to) -
                    std::ranges::lower_bound(lift.times, starts[first]);
  const double size = std::hypot(drag.mean(starts[first], to), lift.mean(starts[first], to));
  const bool is_noise = swing(first, last) < 1e-3 * size || scatter > 0.25 * period ||
                        static_cast<double>(rows) < least_rows_per_cycle * cycles;
  const bool dies_away = lift.deviation(lift.times.back() - period, lift.times.back()) <
                             0.5 * swing(first, first + 1) &&
                         swing(last - 1, last) < swing(last - 2, last - 1);
  if (is_noise || dies_away) return std::nullopt;
  return Settled{starts[first], to, 1 / period};
}

}  // namespace

double Signal::mean(double from, double to) const {
  return mean_of(*this, from, to, [](double value) { return value; });
}

double Signal::deviation(double from, double to) const {
  const double middle = mean(from, to);
  return std::sqrt(
      mean_of(*this, from, to, [&](double value) { return std::pow(value - middle, 2); }));
}

Settled find_settled(const Signal& drag, const Signal& lift) {
  const double start = drag.times.front();
  const double end = drag.times.back();
  if (const auto shedding = find_shedding(drag, lift, std::lerp(start, end, 0.5))) return *shedding;
  const double from = std::lerp(start, end, 0.75);
  const auto late = std::span(drag.values)
                        .subspan(std::ranges::lower_bound(drag.times, from) - drag.times.begin());
  const bool creeps = std::ranges::is_sorted(late) || std::ranges::is_sorted(late, std::greater());
  return {creeps ? end : from, end};
}

}  // namespace squall
