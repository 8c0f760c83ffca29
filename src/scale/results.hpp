#pragma once

#include <array>
#include <string>
#include <vector>

#include "src/scale/study.hpp"

namespace squall {

/// The phases of a run after its set-up. "other" is the stepping time that none of the rest holds.
inline constexpr std::array study_phases{"kernels",    "halos",     "waiting", "regridding",
                                         "reductions", "multigrid", "output",  "other"};

/// The figures of one run.
struct Measurement {
  int ranks = 0;
  int threads = 0;
  std::string device;
  std::string checksum;
  std::int64_t cells = 0;
  double step_seconds = 0;
  double updates_per_second = 0;
  double speedup = 0;  ///< the rate over that of the first run
  double efficiency = 0;
  std::array<double, study_phases.size()> phases{};  ///< seconds, averaged over the ranks
  std::vector<double> imbalance_per_level;
  std::int64_t bytes_sent = 0;
};

struct MissingRun {
  int ranks;
  std::string reason;
};

struct Results {
  Study study;
  std::vector<Measurement> runs;
  std::vector<MissingRun> missing;

  /// "blast: strong scaling on cpu (AMD EPYC), 1 thread a rank". Needs a run, as do those below.
  [[nodiscard]] std::string title() const;
};

/// Reads the summaries that a study's runs have left. Throws `InputError` if there is no study.
Results collect(const StudyFolder& folder);

/// How many runs the folder's last report had; 0 if there is none.
std::size_t runs_reported(const StudyFolder& folder);

std::string results_json(const Results& results);
std::string results_table(const Results& results);
std::string results_plot(const Results& results);

}  // namespace squall
