// Figures of a snapshot's field, or of its difference from another's, in bounded memory.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "io/snapshot/reader.hpp"

namespace squall {

/// Of one component. All but `not_finite` is taken over the finite values.
struct Statistics {
  std::string name;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double mean = 0;      ///< weighted by volume
  double integral = 0;  ///< per unit depth in 2D and per unit area in 1D
  std::int64_t not_finite = 0;
};

std::vector<Statistics> statistics(const Snapshot& snapshot, const Snapshot::Field& field);

/// Of |a - b|, cell by cell. Both hold the field, on the same mesh.
std::vector<Statistics> difference(const Snapshot& a, const Snapshot& b,
                                   const Snapshot::Field& field);

}  // namespace squall
