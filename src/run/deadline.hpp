#pragma once

#include <optional>
#include <string>

namespace squall {

/// The seconds in "HH:MM:SS" or "D-HH:MM:SS"; nothing for any other text, or for no time at all.
std::optional<double> parse_walltime(const std::string& text);

/// Tells when a run must stop to have its files written within a limit on wall time.
class Deadline {
 public:
  /// Without a limit it is never near.
  explicit Deadline(std::optional<double> limit_seconds) : limit_(limit_seconds) {}

  /// A step, with its outputs.
  void note_step(double seconds);
  void note_checkpoint(double seconds, double cells);

  /// Until then, `is_near` assumes a slow disk.
  [[nodiscard]] bool has_timed_a_checkpoint() const { return write_.has_value(); }
  /// Whether one more step would leave too little time.
  [[nodiscard]] bool is_near(double seconds_so_far, double cells) const;

 private:
  struct Write {
    double seconds;
    double cells;
  };

  std::optional<double> limit_;
  double longest_step_ = 0;
  std::optional<Write> write_;
};

}  // namespace squall
