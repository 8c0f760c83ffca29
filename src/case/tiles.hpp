// `mesh.tiles`: a box made of copies of the one that the file describes.
#pragma once

#include "src/case/draft.hpp"

namespace squall {

inline constexpr int most_cells_per_axis = 1 << 30;

/// Grows the box, and makes the coordinates of all formulas repeat from tile to tile.
void tile_box(const Setting& tiles, Draft& draft);

/// Adds a deposit to each tile.
void add_tiled_deposit(const Setting& table, const Deposit& deposit, Draft& draft);

}  // namespace squall
