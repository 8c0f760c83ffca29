// Searches the finest-level cells under a patch by bisection, so that a feature is found however
// much smaller than the patch's own cells it is.
#pragma once

#include "amr/expression/program.hpp"
#include "amr/mesh/box.hpp"

namespace squall {

struct CellSearch {
  const Box& box;
  int finest_level;
  double time;

  /// Whether `condition` is not 0 at some cell's centre.
  [[nodiscard]] bool holds_somewhere(const Program& condition, const Location& patch) const;

  /// Whether the positive `field` has |q(i+1) - q(i-1)| / 2q above `threshold` at some cell.
  [[nodiscard]] bool jumps_somewhere(const Program& field, double threshold,
                                     const Location& patch) const;
};

}  // namespace squall
