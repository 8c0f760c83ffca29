#pragma once

#include <span>

#include "solvers/projection/forces.hpp"
#include "solvers/projection/projector.hpp"

namespace squall {

/// The CFL number up to which the stages are stable.
inline constexpr double projection_cfl_limit = 1.1;

/// Takes the current state to the trial state. All calls are collective.
class FractionalStep {
 public:
  using Sight = Projector::Sight;

  /// In the user's units.
  struct Plan {
    double time;
    double dt;
    double last_dt;         ///< 0 before the first step
    double speed;           ///< that the divergence is measured against
    double eddy_diffusion;  ///< see `Sight`
  };

  FractionalStep(const FlowCase& flow, const FluidFrame& frame, FluidModel& model, Grid& grid,
                 FluidBodies& bodies);

  /// Besides the pools.
  static double bytes_per_cell(const FlowCase& flow, const FluidFrame& frame);

  [[nodiscard]] Forces& forces() { return forces_; }
  [[nodiscard]] Projector& projector() { return projector_; }

  Sight advance(const Plan& plan);
  /// Projects a state that has come to a new mesh, and keeps its pressure. `dt` is ignored.
  Sight project(const Plan& plan);
  /// Gives the current state, whose pressures are 0, the pressure that its acceleration calls for.
  void find_pressure(const Plan& plan);
  /// Fits the pressure that the first step starts from to that step, if viscosity makes it stiff.
  /// A trial that ends with more than `signal_limit` is unstable.
  void fit_pressure(const Plan& plan, double signal_limit);

  /// The RMS of the scalars, and of their change from the current state to the trial state.
  std::pair<double, double> scalar_size_and_change();

 private:
  struct Stage {
    Pool from;
    Pool to;
    double elapsed;  ///< the part of the step at which `from` stands
    double length;   ///< and `to`
    bool is_last = false;
    bool is_viscous = true;
    double friction_weight = 0;
    Pool base = Pool::current;
  };

  [[nodiscard]] double viscous_rate() const;
  [[nodiscard]] double lag_for(double dt) const;
  [[nodiscard]] double tolerance(const Plan& plan) const {
    return flow_.scheme.tolerance * plan.speed;
  }
  void run(const Plan& plan, const Stage& stage);
  void explicit_stages(const Plan& plan, std::span<const double> lengths);
  void implicit_stages(const Plan& plan);
  void diffuse(const Plan& plan, Pool pool, double length, double elapsed, bool keeps_friction);
  void carry_scalars(const Plan& plan, Pool midway, Pool other);
  void blend_scalars(Pool to, Pool first, Pool second);

  const FlowCase& flow_;
  const FluidFrame& frame_;
  FluidModel& model_;
  Grid& grid_;
  FluidBodies& bodies_;
  Multigrid multigrid_{grid_};
  Projector projector_{flow_, frame_, model_, grid_, multigrid_, bodies_};
  Forces forces_{flow_, frame_, model_, grid_, bodies_.cut_mesh()};
  FieldAlgebra algebra_{grid_};
  std::array<int, 3> velocity_conditions_{};
  int friction_weights_ = -1;
  std::vector<Buffer<std::byte>> friction_buffers_;
  VectorField friction_{};
  Buffer<std::byte> face_velocities_{grid_.device()};
  double lag_ = 0;
  double guess_weight_ = 0;
};

}  // namespace squall
