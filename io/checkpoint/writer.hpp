#pragma once

#include <filesystem>
#include <string_view>

#include "amr/saved_state.hpp"

namespace squall {

/// Replaces the file at `path` once the new one is whole and on the disk. Only the root's
/// `run_notes` and `history` count. Collective. Throws `RunError`, and then keeps the old file.
void write_checkpoint(const std::filesystem::path& path, const SolverState& state,
                      const Notes& run_notes, std::string_view history);

}  // namespace squall
