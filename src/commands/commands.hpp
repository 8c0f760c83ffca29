// One function for each command. Those that take a communicator are collective.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amr/exec/device.hpp"

namespace squall {

enum class ExitStatus { done = 0, failed = 1, different = 1, bad_input = 2, stopped = 3 };

struct ProblemOptions {
  std::string file_or_name;
  std::vector<std::string> overrides;
  DeviceChoice device = DeviceChoice::automatic;
};

struct RunOptions {
  ProblemOptions problem;
  std::optional<std::string> output;
  bool overwrite = false;
  bool resume = false;
  std::optional<double> walltime_seconds;
  bool quiet = false;
};

struct DiffOptions {
  std::string first;
  std::string second;
  double tolerance = 0;
};

struct BenchOptions {
  DeviceChoice device = DeviceChoice::automatic;
  double seconds = 0.25;  ///< for each case
  std::string only;       ///< words, each of which starts a column of the cases to time
  bool json = false;
  bool poisson = false;
};

ExitStatus run_command(const RunOptions& options, const Communicator& communicator);
ExitStatus check_command(const ProblemOptions& options, const Communicator& communicator);
ExitStatus bench_command(const BenchOptions& options, const Communicator& communicator);
/// What `bench_command` does with `poisson`.
ExitStatus bench_poisson_command(const BenchOptions& options, const Communicator& communicator);
ExitStatus doctor_command(DeviceChoice choice, const Communicator& communicator);
ExitStatus problems_command(const std::optional<std::string>& name);
ExitStatus keys_command();
ExitStatus info_command(const std::string& path);
ExitStatus diff_command(const DiffOptions& options);

}  // namespace squall
