#pragma once

#include <array>
#include <vector>

#include "amr/mesh/box.hpp"

namespace squall {

/// The inverse of minus the weighted Laplacian on an array of cells over `box`, row by row. Where
/// no side is fixed it ignores the part of a right side that is proportional to the mass. `weights`
/// holds the fields of one of `WeightBlocks`; lengths are in the unit `length`.
std::vector<double> weighted_inverse(const Box& box, const Index& shape,
                                     const std::vector<double>& weights,
                                     const std::array<bool, 6>& is_fixed, double length);

}  // namespace squall
