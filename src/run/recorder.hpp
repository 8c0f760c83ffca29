#pragma once

#include <optional>
#include <vector>

#include "io/files.hpp"
#include "io/snapshot/series.hpp"
#include "io/snapshot/writer.hpp"
#include "src/run/history.hpp"
#include "src/run/output_folder.hpp"
#include "src/run/simulation.hpp"

namespace squall {

/// Writes the history, the snapshots and the lines. The `record` calls take the solver's present
/// state, are collective, and throw `RunError`.
class Recorder {
 public:
  Recorder(const Problem& problem, const OutputFolder& folder, Simulation& simulation);

  void record_first_state();
  void record_step(const Progress& progress);
  /// At an output time: a snapshot and the lines, under the next number.
  void record_frame();
  void record_last_state();
  /// After a failure, under a name that cannot be taken for a result.
  void record_last_good_state();

  /// Spent on making and writing files.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void record_history_row();
  void write_lines(std::optional<std::size_t> number);
  template <class Work>
  void timed(Work&& work);

  const OutputSettings& settings_;
  const OutputFolder& folder_;
  Device& device_;
  Solver& solver_;
  Communicator communicator_;
  SnapshotSettings snapshot_;
  History history_;
  std::optional<TextFile> history_file_;  ///< on the root
  std::vector<SeriesEntry> frames_;
  double seconds_ = 0;
};

}  // namespace squall
