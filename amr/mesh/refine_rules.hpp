#pragma once

#include <memory>
#include <string>
#include <vector>

#include "amr/expression/expression.hpp"

namespace squall {

class Solid;

/// Refine where a field varies by more than `threshold` from cell to cell.
struct RefineCriterion {
  std::string field;  ///< "density", "pressure", "vorticity" or a scalar
  double threshold = 0;
};

/// Bounds the level of each patch that holds a finest-level cell centre where `inside` is not 0.
/// Where bounds conflict, and where neighbours would differ by two levels, the finer level wins.
struct RefineRegion {
  Expression inside;  ///< of position and time
  int min_level = 0;
  int max_level = level_capacity;
};

struct RefineRules {
  int levels = 0;  ///< above the coarsest
  std::vector<RefineCriterion> criteria;
  std::vector<RefineRegion> regions;
  /// Its surfaces keep their bodies' levels, whatever the criteria and the regions say.
  std::shared_ptr<const Solid> solid{};
};

}  // namespace squall
