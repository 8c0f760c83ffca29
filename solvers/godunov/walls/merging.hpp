#pragma once

#include <map>
#include <vector>

#include "solvers/godunov/walls/wall_geometry.hpp"

namespace squall {

/// Who shares gas with whom. A cell that is too small for the step borrows what it lacks from those
/// ahead of its wall, so the weights go to 0 as it grows, and are continuous in the geometry.
class Merging {
 public:
  explicit Merging(const WallGeometry& geometry);

  /// The part of each member that belongs to a small cell's neighbourhood, that cell first. For the
  /// small cells within one of the patch.
  [[nodiscard]] const std::map<Index, std::vector<Weighted>>& groups() const { return groups_; }
  /// The part of a cell that is in no other's neighbourhood; for a large one it may be negative.
  [[nodiscard]] double kept(const Index& cell) const { return 1 - lent(cell); }

 private:
  [[nodiscard]] double lent(const Index& cell) const;

  const WallGeometry& geometry_;
  CellArray<double> asked_;
  std::map<Index, std::vector<Weighted>> groups_;
};

}  // namespace squall
