#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "amr/exec/device.hpp"
#include "amr/saved_state.hpp"

namespace squall {

/// Spent on making and writing files.
struct OutputSeconds {
  double all = 0;
  double checkpoints = 0;
};

/// Of this process, and of those that led to the checkpoint that it resumed.
struct Timings {
  /// From the end of the set-up to the end of the run, but for writing files.
  double step_seconds = 0;
  double wall_seconds = 0;
  double checkpoint_seconds = 0;  ///< a part of the phase "output"
  /// On this rank.
  std::map<std::string, double> phases;
  std::int64_t resumes = 0;
};

/// Divides the process's time into set-up, stepping and output. Made when the set-up ends.
class RunTimer {
 public:
  explicit RunTimer(Device& device);

  [[nodiscard]] Timings read(const OutputSeconds& output) const;

  /// Collective.
  void save(Notes& notes, const OutputSeconds& output, const Communicator& communicator) const;
  void restore(const Notes& notes);

 private:
  Device& device_;
  std::map<std::string, double> phases_of_setup_;
  double setup_seconds_ = 0;
  Timings earlier_;
};

}  // namespace squall
