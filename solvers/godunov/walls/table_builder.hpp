#pragma once

#include <vector>

#include "amr/bodies/cut_patch.hpp"
#include "solvers/godunov/walls/band.hpp"
#include "solvers/godunov/walls/wall_table.hpp"

namespace squall {

/// A table on the host, with the arrays that its pointers are to lead to.
struct HostTable {
  WallTable table{};
  std::vector<int> integers;
  std::vector<double> reals;
};

HostTable build_wall_table(const Solid& solid, const Location& location, const CutPatch& patch,
                           FluxReach reach);

}  // namespace squall
