// What the writer and the reader of checkpoints agree on; docs/checkpoints.md has the layout.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "amr/saved_state.hpp"

namespace squall {

inline constexpr int checkpoint_format_version = 1;

/// How much of the state a rank holds on the host at once.
inline constexpr std::size_t checkpoint_batch_bytes = std::size_t{16} << 20;

/// A row of "leaves" holds the level, then the index along x, y and z.
inline constexpr int numbers_per_leaf = 4;

/// The rows of "checksums".
enum CheckedPart : std::uint8_t { notes_part, history_part, leaves_part, values_part, part_count };

/// The sum of the CRC-32 of each row, started from the row's number, so ranks can add their shares.
std::int64_t checksum_of_rows(std::span<const std::byte> rows, std::size_t row_bytes,
                              std::int64_t first_row);
/// As one row.
std::int64_t checksum_of_text(std::string_view text);

struct CheckpointNotes {
  Notes solver;
  Notes run;
};

/// JSON, in which numbers read back to the same bits.
std::string notes_text(const CheckpointNotes& notes);
/// Throws `std::exception`.
CheckpointNotes parse_notes(std::string_view text);

}  // namespace squall
