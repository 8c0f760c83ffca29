// The open sides, cut in halves again and again down to the faces of the leaves. A panel carries a
// polynomial, given at Chebyshev's nodes, for the potential of masses that lie far from it.
#pragma once

#include <vector>

#include "amr/mesh/box.hpp"

namespace squall {

/// A box, which may be flat.
struct Extent {
  Point lower;
  Point upper;

  [[nodiscard]] SQUALL_SHARED double width() const {
    return std::fmax(std::fmax(upper[0] - lower[0], upper[1] - lower[1]), upper[2] - lower[2]);
  }
};

/// In a list of panels, the parts of each follow it.
struct Panel {
  Extent extent;
  int normal;  ///< the axis across it
  int parent;  ///< or -1
  int end;     ///< where its parts end in the list

  static constexpr int nodes_per_axis = 8;
  static SQUALL_SHARED constexpr int nodes(int dimension) {
    return (dimension > 1 ? nodes_per_axis : 1) * (dimension > 2 ? nodes_per_axis : 1);
  }
  /// The lower and the higher of the two axes other than `normal`.
  static SQUALL_SHARED int tangent(int normal, int which) {
    return which == 0 ? (normal == 0 ? 1 : 0) : (normal == 2 ? 1 : 2);
  }
};

struct LeafFace {
  Location leaf;
  int side;
};

struct PanelTree {
  /// `faces` cover whole sides. The panels do not depend on their order.
  PanelTree(const Box& box, const std::vector<LeafFace>& faces);

  std::vector<Panel> panels;
  std::vector<int> panel_of_face;
};

}  // namespace squall
