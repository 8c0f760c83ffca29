#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/model.hpp"

namespace squall {

/// A level is kept down to this part of the threshold. A smooth field's measure doubles on the
/// coarser level, so anything under a half does not bring the level straight back.
inline constexpr double keep_level_above = 0.4;

/// What one cell asks for. `score` is its measure over the threshold, and `travel(axis)` how many
/// cells its waves cross before the next regrid.
template <int Dim, class Travel>
SQUALL_INLINE Demand demand_of_cell(const Index& cell, double score, Travel travel) {
  // Shocks can outrun the signal speed of the cells ahead, and spread over a few cells.
  constexpr float safety = 1.25F;
  constexpr float margin = 2;
  std::uint32_t regions = 1U << own_region;
  int stride = 1;
  SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis, stride *= 3) {
    const float reach = safety * static_cast<float>(travel(axis)) + margin;
    const bool lower = static_cast<float>(cell[axis]) < reach;
    const bool upper = static_cast<float>(patch_edge - 1 - cell[axis]) < reach;
    regions |= (lower ? regions >> stride : 0) | (upper ? regions << stride : 0);
  }
  return Demand{regions} << (score > 1 ? finer_demand_shift : 0);
}

/// What the cells in the lanes ask for. They run along x from `first`.
template <class V, int Dim>
SQUALL_INLINE Demand demand_of_run(const Index& first, V score, const Vec<V, Dim>& travel) {
  constexpr auto least = static_cast<Scalar<V>>(keep_level_above);
  Demand demand = 0;
  if (!any(score > least)) return demand;
  for (int i = 0; i < lanes_in<V>; ++i) {
    if (lane(score, i) <= least) continue;
    demand |= demand_of_cell<Dim>({first[0] + i, first[1], first[2]}, lane(score, i),
                                  [&](int axis) SQUALL_LAMBDA { return lane(travel[axis], i); });
  }
  return demand;
}

/// Every thread of the warp calls this.
SQUALL_INLINE void add_demand(Demand* total, Demand demand) {
  demand = across_warp(demand, [](Demand a, Demand b) { return a | b; });
  if (leads_warp() && demand != 0) atomic_or(total, demand);
}

}  // namespace squall
