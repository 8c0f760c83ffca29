#include "amr/multigrid/cycle.hpp"

#include <algorithm>

namespace squall {
namespace {

/// All come after the correction, so the way down needs no halos. The count is even, since each
/// writes another array than it reads. What is left at level jumps adds up over a deep mesh's many
/// levels, so those get more.
int smoothings(int level, int mesh_levels) { return 4 + 2 * (mesh_levels / (level > 0 ? 3 : 6)); }

}  // namespace

Cycle::Cycle(Grid& grid)
    : grid_(grid),
      kernels_(for_target(grid.device().is_gpu(),
                          [&](auto target) {
                            return multigrid_kernels<target>(grid.box().dimension,
                                                             grid.storage().precision);
                          })),
      hierarchy_(grid),
      bottom_(grid.device(), grid.communicator(), grid.box(), grid.storage().precision),
      spare_(grid.device()),
      tally_(grid.device()) {}

void Cycle::update(bool has_mixed_sides, bool has_weights) {
  if (std::exchange(edition_, grid_.edition()) == grid_.edition()) return;
  const PhaseScope phase(grid_.device(), Phase::regridding);
  // As large as costs what one more level would: 32^3 cells on a GPU, and 16^3 on a CPU.
  double affordable = grid_.device().is_gpu() ? 5e6 : 2.5e5;
  if (has_weights) affordable = Bottom::affordable_with_weights;
  hierarchy_.build(has_mixed_sides ? 1e3 : affordable);
  bottom_.resize(hierarchy_.bottom_shape());
  std::size_t slots = grid_.slot_count();
  for (int level = 1; level < hierarchy_.depth(); ++level) {
    slots = std::max<std::size_t>(slots, hierarchy_[level].block_count());
  }
  spare_.reserve(slots * grid_.box().patch_cells() * bytes_of(grid_.storage().precision));
  // Absent blocks are never written, and a weight of 0 would not cancel what is not a number.
  if (has_weights) spare_.zero();
}

void Cycle::update(LevelWeights& weights, const WeightBlocks& finest) const {
  weights.update(hierarchy_, finest, kernels_.coarsen_weights);
}

const BlockKernels& Cycle::kernels(int level) const {
  return hierarchy_[level].shape() == grid_.box().patch_shape() ? kernels_.full : kernels_.small;
}

LevelJob Cycle::job(const LinearSystem& system, int level) const {
  const MultigridLevel& here = hierarchy_[level];
  const bool is_last = level + 1 == hierarchy_.depth();
  LevelJob job{{here.blocks(),
                here.shape(),
                {},
                system.shift,
                system.offset,
                system.sides->rules(level),
                here.face_store(),
                level == 0 ? system.unknown : here.unknown(),
                level == 0 ? system.right : here.right(),
                system.weights != nullptr ? (*system.weights)[level] : WeightBlocks{}},
               is_last ? bottom_.values() : hierarchy_[level + 1].right(),
               is_last ? hierarchy_.bottom_shape() : hierarchy_[level + 1].shape(),
               level > 0,
               0};
  for (int axis = 0; axis < grid_.box().dimension; ++axis) {
    const double spacing =
        grid_.box().spacing(axis, 0) / system.length * patch_edge / here.shape()[axis];
    job.inverse_squares[axis] = 1 / (spacing * spacing);
  }
  return job;
}

template <class Job>
void Cycle::launch_with_faces(Launch<Job> kernel, Job job, int level) {
  const MultigridLevel& here = hierarchy_[level];
  here.start_exchange(job.unknown, kernels_.transfer_faces, grid_.courier());
  kernel(job, here.inland_count());
  grid_.courier().finish();
  job.blocks += here.inland_count();
  kernel(job, here.block_count() - here.inland_count());
}

Residual Cycle::measure(const LinearSystem& system, bool with_right, const CellField& kept) {
  const Box& box = grid_.box();
  bottom_.clear();
  const TallyView tally = tally_.start(ResidualJob::right_value + (with_right ? 1 : 0));
  launch_with_faces(kernels_.residual, {job(system, 0), tally, kept}, 0);
  const std::vector<Tally::Result> found = tally_.finish(grid_.communicator());
  const double volume = (system.weights != nullptr ? system.weights->mass() : 1) * box.cells[0] *
                        box.cells[1] * box.cells[2];
  double spacing = box.spacing(0, 0);
  for (int axis = 1; axis < box.dimension; ++axis)
    spacing = std::min(spacing, box.spacing(axis, 0));
  return {found[ResidualJob::residual].maximum,
          found[ResidualJob::times_spacing].maximum * spacing / system.length,
          found[ResidualJob::over_diagonal].maximum,
          found[ResidualJob::residual].sum / volume,
          found[ResidualJob::unknown_value].maximum,
          found[ResidualJob::unknown_value].sum / volume,
          with_right ? found[ResidualJob::right_value].maximum : 0};
}

void Cycle::smooth(const BlockJob& equation, int level, double scale) {
  SmoothJob job{equation, {spare_.data(), hierarchy_[level].block_cells()}, scale};
  for (int pass = 0; pass < smoothings(level, grid_.finest_level()); ++pass) {
    launch_with_faces(kernels(level).smooth, job, level);
    std::swap(job.unknown, job.result);
  }
}

void Cycle::run(LinearSystem& system, const Residual& residual) {
  const int last = hierarchy_.depth() - 1;
  for (int level = 1; level <= last; ++level) {
    hierarchy_[level].gather(hierarchy_[level].right(), grid_.courier());
    kernels(level).restrict_right(job(system, level), hierarchy_[level].block_count());
  }
  bottom_.solve({system.sides->is_fixed(), system.shift, system.length,
                 system.weights != nullptr ? &system.weights->bottom() : nullptr},
                kernels_.transform);

  const bool is_singular = system.is_singular();
  const double mean = is_singular ? residual.mean : 0;
  system.offset += mean;
  const int range = grid_.storage().precision == Precision::double_precision ? 900 : 60;
  const double scale =
      std::ldexp(1.0, -std::clamp(std::ilogb(residual.over_diagonal), -range, range));
  for (int level = last; level >= 0; --level) {
    LevelJob here = job(system, level);
    if (level < last) {
      hierarchy_[level + 1].return_unknown(grid_.courier());
      here.next = hierarchy_[level + 1].unknown();
    }
    if (level > 0) here.offset = mean;
    if (is_singular) here.drift = residual.mean_unknown;
    kernels(level).prolong(here, hierarchy_[level].block_count());
    smooth(here, level, scale);
  }
}

}  // namespace squall
