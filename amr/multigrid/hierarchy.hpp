#pragma once

#include <deque>
#include <memory>

#include "amr/grid.hpp"
#include "amr/mesh/forest.hpp"
#include "amr/multigrid/level.hpp"

namespace squall {

/// The levels under a grid. Each is the one before with its families of leaves merged, or with
/// smaller blocks. Under the last lies the bottom: one array over the domain, on every rank. None
/// of them depends on the number of ranks.
class Hierarchy {
 public:
  explicit Hierarchy(const Grid& grid);

  /// For the grid's present mesh. The bottom's solve takes at most about `bottom_work`
  /// multiplications, unless the box has very many trees. Collective.
  void build(double bottom_work);

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] const MultigridLevel& operator[](int level) const { return levels_[level]; }
  [[nodiscard]] const Index& bottom_shape() const { return bottom_shape_; }

 private:
  class Builder;

  const Grid& grid_;
  /// The grid's box with its trees for coarsest patches, so that merging can go on down to them.
  Box trees_;
  std::unique_ptr<Forest> forest_;
  std::deque<MultigridLevel> levels_;  // some may be spare, and keep their memory
  int depth_ = 0;
  Index bottom_shape_{};
};

}  // namespace squall
