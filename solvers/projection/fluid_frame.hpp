#pragma once

#include "solvers/flow_case.hpp"
#include "solvers/projection/jobs.hpp"

namespace squall {

inline bool holds_pressure(const Boundary& part) {
  return part.type == BoundaryType::pressure || part.type == BoundaryType::outflow;
}

/// How the stored variables relate to the user's. The stored pressure lacks a constant, and the
/// part that holds up a uniform force between sides: both could swamp the rest.
class FluidFrame {
 public:
  explicit FluidFrame(const FlowCase& flow);

  [[nodiscard]] const FluidVariables& variables() const { return variables_; }
  /// The unit of length.
  [[nodiscard]] double length() const { return flow_.box.spacing(0, 0); }
  [[nodiscard]] double density() const { return flow_.initial.density.constant().value_or(1); }
  /// These two are in that unit.
  [[nodiscard]] double viscosity() const { return flow_.fluid.viscosity / density() / length(); }
  [[nodiscard]] Point aspect() const;

  /// The acceleration in the user's units, less what the pressure's frame holds up. It may hold
  /// the symbols of `Solver::symbols`.
  [[nodiscard]] const Expression& force(int axis) const { return force_[axis]; }

  /// What the stored pressure lacks.
  [[nodiscard]] const Expression& background() const { return background_; }
  /// In terms of the stored variables, with that one for the pressure.
  [[nodiscard]] FlowState state(int pressure) const;
  [[nodiscard]] Expression stored_pressure(const Expression& pressure) const {
    return pressure / density() - background_;
  }
  [[nodiscard]] std::vector<Expression> initial_variables() const;

 private:
  const FlowCase& flow_;
  FluidVariables variables_;
  VectorExpression force_;
  Expression background_;
};

}  // namespace squall
