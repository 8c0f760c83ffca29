#pragma once

#include "src/commands/commands.hpp"

namespace squall {

struct ScaleOptions {
  ProblemOptions problem;
  std::vector<int> ranks;
  bool strong = false;
  bool weak = false;
  int threads = 1;
  std::optional<std::string> launcher;
  std::optional<std::string> output;
  bool overwrite = false;
  bool slurm = false;
  std::optional<std::string> header;
  int ranks_per_node = 1;
  std::optional<std::string> collect;
};

/// Starts no MPI of its own, since that would spoil the environment of the launcher.
ExitStatus scale_command(const ScaleOptions& options);

}  // namespace squall
