#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "amr/solution.hpp"
#include "io/output_field.hpp"

namespace squall {

struct SnapshotSettings {
  std::vector<OutputField> fields;
  bool single_precision = false;
  /// How much of the solution a rank holds on the host at once.
  std::size_t batch_bytes = std::size_t{16} << 20;
};

/// Writes the leaves as a VTKHDF file, whose content does not depend on the number of ranks.
/// Bodies add the field `solid`. Collective. Throws `RunError`, and then leaves no file.
void write_snapshot(const std::filesystem::path& path, Solution& solution, std::int64_t step,
                    SnapshotSettings settings);

}  // namespace squall
