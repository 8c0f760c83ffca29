#pragma once

#include <vector>

#include "amr/bodies/cut_mesh.hpp"
#include "solvers/projection/fluid_model.hpp"
#include "solvers/projection/wall_jobs.hpp"
#include "solvers/solver.hpp"

namespace squall {

/// The bodies in an incompressible fluid. Without any, it does nothing.
class FluidBodies {
 public:
  FluidBodies(const FlowCase& flow, const FluidFrame& frame, FluidModel& model, Grid& grid);

  /// Null without bodies.
  [[nodiscard]] CutMesh* cut_mesh() { return cuts_ ? &*cuts_ : nullptr; }

  /// Weighs the grid's mesh if it is new, tells the model, and clears the solid patches.
  const FluidWalls& follow_mesh();

  /// Does so again, after every cell has been given a value.
  void clear_solid() {
    edition_ = -1;
    follow_mesh();
  }

  /// Whether one of this rank's cut patches lies at a side of the domain.
  [[nodiscard]] bool reach_a_side() const { return reach_a_side_; }

  /// Launches a wall kernel after the kernel of `job`, on the cut ones of its `count` patches.
  template <class Job>
  void mend(Launch<NearWall<Job>> WallKernels::*kernel, const Job& job, int count) {
    if (!cuts_) return;
    const MirroredSpan<int> patches = cuts_->patches(PatchKind::cut, job.first_patch, count);
    (kernels_.*kernel)(
        {job, cuts_->view(), patches.device, flow_.fluid.viscosity > 0, shear_fluxes_.data()},
        patches.size() * flow_.box.patch_shape()[2]);
  }

  /// Collective.
  std::vector<WallLoad> loads(const MeshView& mesh);

 private:
  const FlowCase& flow_;
  const FluidFrame& frame_;
  FluidModel& model_;
  Grid& grid_;
  WallKernels kernels_;
  std::optional<CutMesh> cuts_;
  FluidWalls walls_;
  int edition_ = -1;
  bool reach_a_side_ = false;
  Buffer<int> numbers_{grid_.device()};
  Buffer<std::byte> flow_weights_{grid_.device()};
  Buffer<std::byte> friction_weights_{grid_.device()};
  Buffer<std::byte> regular_{grid_.device()};
  Buffer<std::byte> shear_fluxes_{grid_.device()};
  Buffer<double> loads_{grid_.device()};
};

}  // namespace squall
