#pragma once

#include <memory>
#include <vector>

#include "io/checkpoint/reader.hpp"
#include "src/case/changes.hpp"
#include "src/run/output_folder.hpp"

namespace squall {

/// Where a run starts: nowhere if it has finished, else from the checkpoint or the beginning.
struct Start {
  bool is_finished = false;
  std::unique_ptr<Checkpoint> checkpoint{};
  std::vector<Change> changes{};  ///< since the checkpoint
};

/// What `--resume` finds in the folder. Changes nothing. Collective. Throws `InputError`.
Start find_start(const Problem& problem, const OutputFolder& folder,
                 const Communicator& communicator);

}  // namespace squall
