#pragma once

#include <vector>

#include "amr/expression/device_program.hpp"
#include "amr/multigrid/multigrid.hpp"
#include "solvers/projection/fluid_frame.hpp"

namespace squall {

/// The boundary conditions of an incompressible fluid, compiled for the device.
class FluidSides {
 public:
  FluidSides(const FlowCase& flow, const FluidFrame& frame, Device& device);

  [[nodiscard]] const std::array<FluidSide, 6>& conditions() const { return conditions_; }
  [[nodiscard]] bool vary_in_time() const { return vary_in_time_; }
  [[nodiscard]] bool have_inflow() const { return have_inflow_; }

  [[nodiscard]] Multigrid::Fixed fixed_pressure() const;
  [[nodiscard]] Multigrid::Fixed fixed_velocity(int component) const;

 private:
  /// Where `holds(side, kind)`.
  template <class Holds>
  [[nodiscard]] Multigrid::Fixed where(Holds holds) const;

  const FlowCase& flow_;
  std::vector<DeviceProgram> programs_;
  std::vector<Buffer<Code>> scalar_codes_;
  std::array<FluidSide, 6> conditions_{};
  bool have_inflow_;
  bool vary_in_time_ = false;
};

}  // namespace squall
