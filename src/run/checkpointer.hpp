#pragma once

#include <optional>
#include <string>

#include "src/run/deadline.hpp"
#include "src/run/recorder.hpp"
#include "src/run/run_timer.hpp"
#include "src/run/signals.hpp"
#include "src/run/stopwatch.hpp"

namespace squall {

/// Watches the clock and the signals, and has checkpoints written. Its calls are collective, and
/// throw `RunError`.
class Checkpointer {
 public:
  Checkpointer(const Problem& problem, Solver& solver, Recorder& recorder, const RunTimer& timer,
               std::optional<double> walltime_seconds);

  /// Writes a checkpoint if one is due. Returns why the run must stop, if it must.
  std::optional<std::string> before_step();
  /// Does nothing if checkpoints are off, or this process has already saved the last whole step.
  void write();

 private:
  struct Cues {
    int signal;
    bool is_timer_due;
    bool is_deadline_near;
  };

  /// What any rank sees.
  [[nodiscard]] Cues cues() const;
  [[nodiscard]] double cells() const { return static_cast<double>(solver_.progress().cells); }

  const Problem& problem_;
  Solver& solver_;
  Recorder& recorder_;
  const RunTimer& timer_;
  Communicator communicator_;
  Deadline deadline_;
  std::int64_t first_step_;
  std::optional<std::int64_t> saved_step_;
  Stopwatch since_checkpoint_;
  Stopwatch since_step_began_;
};

}  // namespace squall
