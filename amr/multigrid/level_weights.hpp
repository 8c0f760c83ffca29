#pragma once

#include <vector>

#include "amr/multigrid/hierarchy.hpp"

namespace squall {

/// The weights of an equation on each level of a hierarchy, and on its bottom.
class LevelWeights {
 public:
  explicit LevelWeights(Grid& grid) : grid_(grid) {}

  /// Coarsens the finest level's, unless it has done so on this mesh. Collective.
  void update(const Hierarchy& hierarchy, const WeightBlocks& finest, Launch<WeightJob> coarsen);

  [[nodiscard]] const WeightBlocks& operator[](int level) const { return levels_[level]; }
  /// One block's fields, on every rank.
  [[nodiscard]] const std::vector<double>& bottom() const { return bottom_; }
  /// The mean over the domain.
  [[nodiscard]] double mass() const { return mass_; }

 private:
  struct Arrays {
    Buffer<int> numbers;
    Buffer<std::byte> data;
  };

  void gather_bottom(const WeightBlocks& on_device, std::size_t cells);

  Grid& grid_;
  int edition_ = -1;
  std::vector<WeightBlocks> levels_;
  std::vector<Arrays> arrays_;
  std::vector<double> bottom_;
  double mass_ = 1;
};

}  // namespace squall
