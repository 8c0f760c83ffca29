// What a solver is asked to compute. Values are already checked, as far as that needs no mesh.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "amr/exec/target.hpp"
#include "amr/expression/expression.hpp"
#include "amr/mesh/box.hpp"
#include "amr/mesh/refine_rules.hpp"

namespace squall {

/// Formulas of position and time. Velocities along unused axes are 0.
struct FlowState {
  Expression density;
  std::array<Expression, 3> velocity;
  Expression pressure;
};

/// Heat shared out evenly over the finest-level cells whose centres lie within `radius`, or over
/// the nearest cells if there are none.
struct Deposit {
  double energy = 0;
  Point center{};
  double radius = 0;
};

enum class BoundaryType { periodic, outflow, slip, inflow };

struct Boundary {
  BoundaryType type = BoundaryType::periodic;
  FlowState state{};  ///< of an inflow, on the side itself
  std::string key{};  ///< where it was set, such as "boundary.all"
};

struct Scheme {
  std::string method = "muscl-hancock";
  Precision precision = Precision::double_precision;
  /// Bounds dt times the sum over the axes of (|velocity| + sound speed) / spacing.
  double cfl = 0.9;
  bool subcycle = true;
};

struct FlowCase {
  Box box;
  RefineRules refine;
  double gamma = 1.4;
  Scheme scheme;
  FlowState initial;
  std::vector<Deposit> deposits;
  std::array<Boundary, 6> boundaries;  ///< x_lower, x_upper, y_lower, ...
};

}  // namespace squall
