// The arguments of the kernels that find the potential on open sides.
#pragma once

#include <cstdint>

#include "solvers/gravity/jobs.hpp"
#include "solvers/gravity/panels.hpp"

namespace squall {

struct PanelJob : GravityJob {
  const Panel* panels;
  int panel_count;
  /// Along each axis of a panel, from 0 to 1.
  std::array<double, Panel::nodes_per_axis> nodes;
  /// By panel and node, in multiples of a quantum: whole numbers add up the same in any order.
  std::uint64_t* sums;
};

/// Adds mass times 1 / r, log r or r, as the dimension is 3, 2 or 1. An item is a patch.
struct RadiateJob : PanelJob {
  double per_quantum;
  double total_mass;  ///< of the gas and its images
};

/// A patch on an open side.
struct OpenPatch {
  int patch;
  std::array<int, 6> panels;  ///< of each face, or -1
};

/// Gives the Poisson solver the sides' values. An item is a listed patch.
struct ImposeJob : PanelJob {
  const OpenPatch* patches;
  double potential_per_sum;
  /// Lagrange's polynomial for a node is this times the product of the distances from the others.
  std::array<double, Panel::nodes_per_axis> node_weights;
  void* right_side;
  int slot_stride;
};

struct OpenSideKernels {
  Launch<RadiateJob> radiate;
  Launch<ImposeJob> impose;
};

template <Target>
OpenSideKernels open_side_kernels(int dimension, Precision precision);

}  // namespace squall
