#pragma once

#include <memory>
#include <span>
#include <vector>

#include "amr/expression/program.hpp"
#include "amr/mesh/neighborhood.hpp"
#include "amr/mesh/refine_rules.hpp"
#include "amr/model.hpp"

namespace squall {

class SurfaceLevels;

/// A field of the initial state, and the jump between finest-level cells that calls for them.
struct InitialFeature {
  Expression field;
  double threshold;
};

/// Decides which level each leaf should have.
class LevelChoice {
 public:
  explicit LevelChoice(const RefineRules& rules, const std::vector<InitialFeature>& features = {});

  /// `demands` are those of the own leaves and then the ghosts. The choice should hold from `time`
  /// for `horizon`. Each own leaf gets its level, or one more or less.
  [[nodiscard]] std::vector<int> choose(const Neighborhood& leaves, std::span<const Demand> demands,
                                        double time, double horizon) const;

 private:
  struct Region {
    Program inside;
    bool moves;
    int min_level;
    int max_level;
  };
  struct Feature {
    Program field;
    double threshold;
  };

  [[nodiscard]] int apply_rules(const Box& box, const Location& leaf, int wanted, double time,
                                double horizon) const;

  int levels_;
  std::vector<Region> regions_;
  std::vector<Feature> features_;
  std::shared_ptr<SurfaceLevels> surfaces_;  ///< null without bodies
};

}  // namespace squall
