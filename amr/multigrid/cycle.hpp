#pragma once

#include "amr/multigrid/bottom.hpp"
#include "amr/multigrid/level_weights.hpp"
#include "amr/multigrid/side_conditions.hpp"
#include "amr/probe/tally.hpp"

namespace squall {

/// (shift - laplacian) unknown = right - offset.
struct LinearSystem {
  CellField unknown;
  CellField right;
  const SideConditions* sides;
  double shift;
  double length;  ///< the unit of the spacings
  const LevelWeights* weights = nullptr;
  double offset = 0;

  [[nodiscard]] bool is_singular() const {
    return shift == 0 && sides->is_fixed() == std::array<bool, 6>{};
  }
};

/// Largest magnitudes, and means. A spacing is the least over the axes.
struct Residual {
  double largest;
  double times_spacing;
  double over_diagonal;
  double mean;
  double largest_unknown;
  double mean_unknown;
  double largest_right;
};

/// The multigrid cycle on a grid. All calls are collective.
class Cycle {
 public:
  explicit Cycle(Grid& grid);

  /// Follows the grid's mesh. Sides that are fixed in part need a small bottom, which takes them
  /// as wholly fixed.
  void update(bool has_mixed_sides, bool has_weights);
  void update(LevelWeights& weights, const WeightBlocks& finest) const;
  [[nodiscard]] const Hierarchy& hierarchy() const { return hierarchy_; }

  /// Also stores the residual in `kept`, if that is not null.
  Residual measure(const LinearSystem& system, bool with_right, const CellField& kept = {});
  /// Improves the unknown, whose `residual` was the last to be measured. A singular system's offset
  /// takes up the residual's mean.
  void run(LinearSystem& system, const Residual& residual);

 private:
  [[nodiscard]] const BlockKernels& kernels(int level) const;
  [[nodiscard]] LevelJob job(const LinearSystem& system, int level) const;
  template <class Job>
  void launch_with_faces(Launch<Job> kernel, Job job, int level);
  void smooth(const BlockJob& equation, int level, double scale);

  Grid& grid_;
  MultigridKernels kernels_;
  Hierarchy hierarchy_;
  Bottom bottom_;
  Buffer<std::byte> spare_;
  Tally tally_;
  int edition_ = -1;
};

}  // namespace squall
