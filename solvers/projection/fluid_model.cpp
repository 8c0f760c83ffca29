#include "solvers/projection/fluid_model.hpp"

#include <algorithm>

namespace squall {

FluidModel::FluidModel(const FlowCase& flow, const FluidFrame& frame, Device& device)
    : flow_(flow),
      frame_(frame),
      kernels_(for_target(device.is_gpu(),
                          [&](auto target) {
                            const FluidChoice choice{flow.box.dimension, flow.scheme.precision,
                                                     frame.variables().has_eddies};
                            return FluidKernels{momentum_kernels<target>(choice),
                                                pressure_kernels<target>(choice),
                                                carried_kernels<target>(choice),
                                                fluid_formula_kernels<target>(choice)};
                          })),
      sides_(flow, frame, device) {}

FluidJob FluidModel::job(const MeshView& mesh, int first_patch) const {
  return {mesh, frame_.variables(), aspect_, first_patch, walls_};
}

SideJob FluidModel::side_job(const MeshView& mesh) const {
  return {job(mesh), sides_.conditions(), imbalance_, frame_.viscosity()};
}

void FluidModel::run(Grid& grid, const Pass& pass) {
  MeshView mesh = grid.view(pass.from, pass.time);
  for (LevelView& level : mesh.levels) level.next = grid.pool(pass.to);
  pass_ = &pass;
  grid.update(mesh, 0);
  if (pass.conserved > 0) grid.correct_fluxes(mesh, 0);
  pass_ = nullptr;
}

void FluidModel::transfer(const TransferJob& job, int count) {
  kernels_.carried.transfer(job, count);
}

void FluidModel::fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) {
  if (pass_ != nullptr) {
    kernels_.formulas.ghosts({side_job(mesh), regions, pass_->ghosts, pass_->reads_corners,
                              pass_->projection, pass_->speed_unit, pass_->tally},
                             count);
    return;
  }
  // The imbalance is that of the last attempt at a step, which a resumed run has not made. The
  // walls may be those of an earlier mesh.
  GhostJob plain{side_job(mesh), regions, Ghosts::state, true, {}, 1, {}};
  plain.imbalance = 0;
  plain.walls = {};
  kernels_.formulas.ghosts(plain, count);
}

void FluidModel::update(const MeshView& mesh, int first, int count) {
  pass_->work(job(mesh, first), count);
}

void FluidModel::correct(const MeshView& mesh, const int* patches, int count) {
  kernels_.carried.reflux({job(mesh), patches, pass_->first_conserved, pass_->conserved, pass_->dt},
                          count);
}

void FluidModel::tag(const MeshView& mesh, double horizon, Demand* demands, int count) {
  const auto& names = flow_.scalar_names;
  for (const auto& [field, threshold] : flow_.refine.criteria) {
    FluidTagJob tagging{job(mesh), -1, 1 / threshold, horizon / frame_.length(), demands};
    if (const auto scalar = std::ranges::find(names, field); scalar != names.end()) {
      tagging.variable = frame_.variables().scalar(static_cast<int>(scalar - names.begin()));
    } else if (field == "vorticity" && top_speed_ > 0) {
      tagging.weight /= top_speed_;
    } else {
      continue;
    }
    kernels_.carried.tag(tagging, count);
  }
}

}  // namespace squall
