#pragma once

#include <vector>

#include "solvers/godunov/walls/wall_geometry.hpp"

namespace squall {

/// How many cells a scheme's flux reads: on either side of its face, and beyond its edges.
struct FluxReach {
  int along;
  int across;
};

/// The faces of a patch whose usual flux would read a cell that is not whole.
class Band {
 public:
  Band(const WallGeometry& geometry, FluxReach reach);

  /// For a face of the patch's own cells.
  [[nodiscard]] bool holds(const Index& cell, int side) const;

 private:
  int dimension_;
  FluxReach reach_;
  /// How many cells below each vertex, along all axes, are not whole.
  CellArray<int> below_;
};

}  // namespace squall
