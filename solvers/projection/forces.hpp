#pragma once

#include <optional>
#include <vector>

#include "amr/fields/field_algebra.hpp"
#include "amr/probe/probe.hpp"
#include "solvers/projection/fluid_model.hpp"

namespace squall {

/// The body forces: uniform ones, and fields for those that are formulas.
class Forces {
 public:
  /// What a state's forces ask of the next step, in the frame's units.
  struct Limits {
    double largest = 0;     ///< acceleration, summed over the axes in coarsest cells
    double variation = 0;   ///< of the same over the domain, where it depends on the state
    double relaxation = 0;  ///< the rate at which they follow the velocity
  };

  Forces(const FlowCase& flow, const FluidFrame& frame, const FluidModel& model, Grid& grid,
         CutMesh* cut_mesh);

  static int fields_needed(const FluidFrame& frame);
  [[nodiscard]] bool read_state() const { return read_state_; }

  /// Comes before each pass of stages that will `evaluate`.
  void prepare(double time);
  /// Brings the fields up to date for some patches, if they must be.
  void evaluate(const FluidJob& job, int count) const;
  /// Sets the job's forces.
  void describe(StageJob& job) const;
  [[nodiscard]] const VectorField& rough() const { return rough_; }

  /// Of the current state. Collective.
  Limits limits(double time, double speed);

 private:
  struct Component {
    int axis;
    DeviceProgram program;
    Buffer<std::byte> force;
    Buffer<std::byte> rough;
  };

  const FlowCase& flow_;
  const FluidFrame& frame_;
  const FluidModel& model_;
  Grid& grid_;
  FieldAlgebra algebra_{grid_};
  Probe probe_;
  Symbols symbols_;
  std::vector<Component> components_;
  Point uniform_{};
  VectorField force_{};
  VectorField rough_{};
  bool read_state_ = false;
  bool read_time_ = false;
  bool are_stale_ = true;
  int edition_ = -1;
  double time_ = 0;
};

}  // namespace squall
