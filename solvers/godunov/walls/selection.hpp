#pragma once

#include <vector>

#include "solvers/godunov/walls/band.hpp"
#include "solvers/godunov/walls/merging.hpp"

namespace squall {

/// Cells, or their lower faces along one axis, numbered as they are added.
class CellList {
 public:
  explicit CellList(int dimension) : numbers_(dimension, -1) {}

  void add(const Index& cell);
  /// Repeats the last cell up to a multiple of `list_run`.
  void pad();
  [[nodiscard]] bool has(const Index& cell) const { return numbers_[cell] >= 0; }
  [[nodiscard]] int number(const Index& cell) const { return numbers_[cell]; }
  [[nodiscard]] int size() const { return static_cast<int>(cells_.size()); }
  [[nodiscard]] const std::vector<Index>& cells() const { return cells_; }

 private:
  CellArray<int> numbers_;
  std::vector<Index> cells_;
};

/// What goes into each list of a `WallTable`: the patch's cells in the band, and all that their
/// results depend on.
struct Selection {
  Selection(const WallGeometry& geometry, const Merging& merging, FluxReach reach);

  CellList results;
  CellList groups;
  CellList sums;
  CellList walls;
  std::vector<CellList> faces;      ///< by axis
  std::vector<CellList> rim_faces;  ///< by axis
  CellList cells;
  int shaped = 0;  ///< the first `cells`, which have shapes of their own
  int sloped = 0;  ///< the first `cells`, which have slopes

 private:
  void find_sums(const WallGeometry& geometry, const Merging& merging, const Band& band);
  void find_faces(const WallGeometry& geometry, const Band& band, CellList& with_slopes);
  void find_cells(const WallGeometry& geometry, const CellList& with_slopes);
};

/// The cell whose lower face is that side of `cell`.
inline Index above_face(const Index& cell, int side) {
  return side % 2 == 0 ? cell : beside(cell, side);
}

}  // namespace squall
