#pragma once

#include <deque>
#include <functional>
#include <string_view>
#include <vector>

#include "amr/fields/field_algebra.hpp"
#include "amr/multigrid/cycle.hpp"

namespace squall {

/// Solves (shift - laplacian) x = b on the leaves of a grid, whose mesh it follows. The result does
/// not depend on the number of ranks or threads. All calls are collective.
///
/// Across a level jump, the gradient is that between the coarse cell and the mean of the fine cells
/// that would make up its neighbour. The fine side interpolates the coarse cell along the face.
class Multigrid {
 public:
  /// By side: where x is 0 on it. Elsewhere x has no slope across it. For the value v in place of
  /// 0, add 2 v / spacing^2 to b in the cell beside it.
  using Fixed = SideConditions::Fixed;

  /// A solve takes at least one cycle. It ends at the first of the three limits, or at round-off.
  struct Task {
    std::string_view name;  ///< for the message of a solve that fails
    CellField unknown;      ///< holds the first guess
    int conditions = 0;
    double shift = 0;
    double reduction = 0;  ///< bounds the residual over the largest b
    double tolerance = 0;  ///< bounds the residual times the spacing
    double gain = 0;       ///< bounds the residual over that of the first guess
    double time = 0;       ///< for conditions that depend on it
    /// The unit of length in all of this, which can keep the numbers within single precision.
    double length = 1;
    int weights = -1;  ///< from `add_weights`, or none
  };

  struct Outcome {
    int cycles;
    double residual;
    std::vector<double> history;  ///< the residual of the guess, and after each cycle
  };

  /// Throws `SettingError` for a box that is too long and narrow.
  explicit Multigrid(Grid& grid);

  /// Sides that are fixed only in part make a problem `awkward`.
  static double bytes_per_cell(Precision precision, bool awkward = false);

  /// Returns a value for `Task::conditions`. Comes before the first solve.
  int add_conditions(const Fixed& fixed);
  /// Returns a value for `Task::weights`. `find` gives the weights on the grid's present mesh, and
  /// is collective. Comes before the first solve.
  int add_weights(std::function<WeightBlocks()> find);
  /// b, for the caller to fill.
  CellField right_side();
  /// With no shift and nothing fixed, b's mean is ignored and x gets a mean of 0. Throws `RunError`
  /// if it does not converge.
  Outcome solve(const Task& task);

 private:
  SideConditions& prepare(int conditions, double time);

  Grid& grid_;
  Cycle cycle_;
  FieldAlgebra algebra_;
  std::deque<SideConditions> conditions_;
  std::deque<std::pair<std::function<WeightBlocks()>, LevelWeights>> weights_;
  Buffer<std::byte> right_;
  std::vector<Buffer<std::byte>> krylov_;
};

}  // namespace squall
