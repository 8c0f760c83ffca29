// The fluid's part of one cell, from where the surface crosses its edges. Corners are numbered by
// bits, x lowest, and positions are in spacings from the cell's centre.
#pragma once

#include <array>

#include "amr/mesh/box.hpp"

namespace squall {

struct CellCrossings {
  std::array<bool, 8> is_fluid{};
  /// By axis and lower corner: the fluid's part of an edge that has one end in the fluid.
  std::array<std::array<double, 8>, 3> open{};
};

struct CutCell {
  double volume;
  Point open;  ///< of the lower faces
  Point centroid;
  Point wall_centroid;
};

/// Exact for a plane, and the same under every symmetry of the cell.
CutCell cut_cell(const CellCrossings& crossings, int dimension);

}  // namespace squall
