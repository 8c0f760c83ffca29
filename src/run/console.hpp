#pragma once

#include <string>

#include "solvers/solver.hpp"
#include "src/case/problem.hpp"
#include "src/run/stopwatch.hpp"

namespace squall {

/// What a run shows on standard output. Losing it never ends the run.
class Console {
 public:
  Console(const TimeLimits& limits, bool silent);

  /// A line of the form "label    text".
  void say(const std::string& label, const std::string& text);
  /// Rates count from here.
  void start(const Progress& progress);
  /// Cheap enough for every step: prints only now and then.
  void show(const Progress& progress);
  /// Takes the progress line off a terminal.
  void clear();

 private:
  struct Mark {
    double seconds = 0;
    double fraction = 0;
    std::int64_t cell_updates = 0;
  };

  void print(const std::string& text) const;

  TimeLimits limits_;
  bool silent_;
  bool in_place_;
  Stopwatch clock_;
  double last_shown_ = 0;
  /// Rates are taken since `older_`, since an adaptive run's cost drifts.
  Mark older_;
  Mark newer_;
};

/// How far the run is towards the nearest of its limits, from 0 to 1.
double fraction_done(const TimeLimits& limits, const Progress& progress);

/// "0.25 s", "42 s", "3 min 20 s" or "2 h 05 min"
std::string describe_seconds(double seconds);

/// As one word of a shell command.
std::string shell_word(const std::string& text);

}  // namespace squall
