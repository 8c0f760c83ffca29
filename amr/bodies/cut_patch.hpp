#pragma once

#include <vector>

#include "amr/bodies/cut_view.hpp"
#include "amr/bodies/solid.hpp"

namespace squall {

/// The geometry of one patch, which need not be a leaf, on the host.
struct CutPatch {
  /// `rim` is at most 4.
  CutPatch(const Solid& solid, const Location& location, int rim);

  [[nodiscard]] CutBlock<double> block() const { return {values.data(), layout}; }
  /// For a patch of any kind.
  [[nodiscard]] double volume(const Index& cell) const {
    return kind == PatchKind::cut ? block().volume(cell) : (kind == PatchKind::fluid ? 1 : 0);
  }

  PatchKind kind;
  CutLayout layout;
  std::vector<double> values;   ///< if it is cut
  std::vector<WallCell> walls;  ///< of its own cells, with x fastest; `patch` is not set
};

}  // namespace squall
