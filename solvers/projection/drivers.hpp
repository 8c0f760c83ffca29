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
  /// Shortens a step until they are nearly linear in time during it, or jump. `sizes` takes in
  /// their values then.
  [[nodiscard]] double resolving_step(double time, double dt, Sizes& sizes) const;
  /// How far they will yet stray from their present values, as a part of their sizes.
  [[nodiscard]] double coming_change(double time, const Sizes& sizes) const;

 private:
  /// A formula at one point. Its program takes the time for x, so that it can be bounded.
  struct Driver {
    int kind;
    Program in_time;

    [[nodiscard]] double at(double time) const { return in_time.value_at({time, 0, 0}, 0); }
  };
  struct Survey {
    Sizes sizes{};
    Sizes bends{};
  };

  [[nodiscard]] Survey survey(double time, double dt) const;

  double spacing_;
  std::vector<Driver> drivers_;
};

}  // namespace squall
