#pragma once

#include <array>
#include <vector>

#include "amr/expression/program.hpp"
#include "solvers/projection/fluid_frame.hpp"

namespace squall {

/// The formulas that drive the flow and vary in time, at a few points. The CFL number knows nothing
/// of how fast they do.
class Drivers {
 public:
  /// The largest velocity, pressure and force so far.
  using Sizes = std::array<double, 3>;

  Drivers(const FlowCase& flow, const FluidFrame& frame);

  [[nodiscard]] bool empty() const { return drivers_.empty(); }
  /// Whether they are nearly linear in time during the step. If so, `sizes` takes them in.
  [[nodiscard]] bool are_resolved(double time, double dt, Sizes& sizes) const;

 private:
  struct Driver {
    int kind;
    Program formula;
    std::vector<Point> points;
  };

  std::vector<Driver> drivers_;
};

}  // namespace squall
