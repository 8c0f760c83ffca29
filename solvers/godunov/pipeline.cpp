#include "solvers/godunov/pipeline.hpp"

#include <omp.h>

#include <algorithm>

#include "solvers/godunov/sources.hpp"
#include "solvers/gravity/self_gravity.hpp"
#include "solvers/sides.hpp"

namespace squall {
namespace {

bool is_forced(const FlowCase& flow) { return has_sources(flow) || has_self_gravity(flow); }

Abilities abilities_for(const FlowCase& flow) {
  const Scheme& scheme = flow.scheme;
  const bool has_lines = scheme.reconstruction == Reconstruction::plm;
  if (scheme.riemann != RiemannSolver::hllc || (has_lines && scheme.limiter != Limiter::mc))
    return Abilities::all;
  if (flow.fluid.viscosity > 0) return is_forced(flow) ? Abilities::all : Abilities::viscous;
  // Simpler kernels rely on mirror images to close a wall. Parabolas can magnify their round-off.
  if (is_forced(flow) || (!has_lines && walled_sides(flow) != 0)) return Abilities::sources;
  return flow.scalar_names.empty() ? Abilities::plain : Abilities::scalars;
}

/// A GPU needs several waves of patches in each launch; a CPU wants the blocks in its cache.
int batch_size_for(const Box& box, const Device& device) {
  const int cubes = device.is_gpu() ? 12 * device.multiprocessors() : 8 * omp_get_max_threads();
  return cubes * (cells_in_patch(3) / box.patch_cells());
}

}  // namespace

Pipeline::Pipeline(const FlowCase& flow, Integrator integrator, Device& device)
    : flow_(flow),
      device_(device),
      walled_sides_(walled_sides(flow)),
      has_formulas_(has_sources(flow)),
      has_sources_(is_forced(flow)),
      batch_size_(batch_size_for(flow.box, device)),
      work_(device),
      predictor_rates_(device),
      corrector_rates_(device) {
  const KernelChoice choice{flow.box.dimension, flow.scheme.precision, flow.scheme.reconstruction,
                            abilities_for(flow)};
  const KernelChoice simplest{choice.dimension, choice.precision, Reconstruction::plm,
                              Abilities::all};
  for_target(device.is_gpu(), [&](auto target) {
    support_ = support_kernels<target>(choice);
    formulas_ = formula_kernels<target>(choice);
    viscous_ = viscous_kernel<target>(choice);
    first_order_ = {{}, hancock_kernel<target>(simplest), scalar_kernel<target>(simplest)};
    chosen_.scalar = scalar_kernel<target>(choice);
    if (integrator == Integrator::van_leer) {
      KernelChoice bare = choice;
      if (flow.scheme.riemann == RiemannSolver::hllc) bare.abilities = Abilities::plain;
      chosen_.predictor = van_leer_predictor<target>(bare);
      chosen_.gas = van_leer_corrector<target>(choice);
    } else {
      chosen_.gas = integrator == Integrator::ctu ? ctu_kernel<target>(choice)
                                                  : hancock_kernel<target>(choice);
    }
  });
}

void Pipeline::set_units(const Units& units) {
  predictor_rates_.load(predictor_rates(flow_, units));
  corrector_rates_.load(corrector_rates(flow_, units));
}

double Pipeline::work_bytes() const {
  UpdateJob job{};
  return static_cast<double>(lay_out(chosen_, batch_size_, job));
}

std::size_t Pipeline::lay_out(const Stages& stages, int patches, UpdateJob& job) const {
  std::size_t used = 0;
  const auto blocks = [&](bool needed, int rim, int variables) {
    if (!needed) return WorkBlocks{};
    const WorkBlocks placed{used < work_.capacity() ? work_.data() + used : nullptr, rim,
                            variables};
    used +=
        patches * placed.values_per_block(flow_.box.dimension) * bytes_of(flow_.scheme.precision);
    return placed;
  };
  job.predicted =
      blocks(stages.predictor.launch != nullptr, stages.predictor.rim, gas_variables(flow_));
  job.midway =
      blocks(flow_.fluid.viscosity > 0 || has_sources_, stages.gas.rim, gas_variables(flow_));
  job.mass_fluxes = blocks(!flow_.scalar_names.empty(), stages.gas.rim, flow_.box.dimension);
  job.falling_mass = blocks(has_self_gravity(flow_), stages.gas.rim, flow_.box.dimension);
  return used;
}

void Pipeline::run(const BoundaryJob& boundaries, int first, int count, Caution caution) {
  const bool is_first_order = caution == Caution::first_order;
  const Stages& stages = is_first_order ? first_order_ : chosen_;
  UpdateJob job{boundaries,
                first,
                0,
                {},
                flow_.scheme.limiter,
                is_first_order,
                is_first_order ? RiemannSolver::hlle : flow_.scheme.riemann,
                walled_sides_,
                has_sources_,
                0,
                {},
                {},
                {},
                {}};
  for (int level = 0; level <= flow_.refine.levels; ++level) {
    job.dt_over_dx[level] =
        job.speed_unit * job.mesh.levels[level].dt / flow_.box.spacing(0, level);
  }
  const std::size_t bytes = lay_out(stages, std::min(count, batch_size_), job);
  if (bytes > work_.capacity()) {
    work_.clear();
    work_.reserve(std::min(2 * bytes, static_cast<std::size_t>(work_bytes())));
    // Kernels read the unused corners of blocks, and must find numbers that cost no time.
    work_.zero();
    lay_out(stages, std::min(count, batch_size_), job);
  }
  const int batch = bytes > 0 ? batch_size_ : count;
  for (; job.first_patch < first + count; job.first_patch += batch) {
    run_batch(stages, job, boundaries, std::min(batch, first + count - job.first_patch),
              caution != Caution::none);
  }
}

void Pipeline::run_batch(const Stages& stages, UpdateJob job, const BoundaryJob& boundaries,
                         int count, bool flat_scalars) const {
  const Box& box = flow_.box;
  const auto planes = [&](int rim) { return box.dimension == 3 ? patch_edge + 2 * rim : 1; };
  if (has_formulas_) {
    formulas_.predict_sources({job, job.first_patch, job.midway, predictor_rates_.code()},
                              count * planes(1));
  }
  if (gravity_ != nullptr)
    gravity_->forecast(job.mesh, job.first_patch, count, job.midway, has_formulas_);
  if (stages.predictor.launch != nullptr) sweep(stages.predictor, job, count);
  // Pieces overlap by a plane, where one would overwrite what the sources left for another.
  sweep(stages.gas, job, count, !job.has_sources);

  if (flow_.fluid.viscosity > 0) {
    if (std::count(box.periodic.begin(), box.periodic.begin() + box.dimension, false) > 0) {
      formulas_.fill_outer({job, boundaries.sides, nullptr, job.first_patch, job.midway}, count);
    }
    sweep(viscous_, job, count);
  }
  job.first_order = flat_scalars;
  for (; job.scalar < std::ssize(flow_.scalar_names); ++job.scalar)
    sweep(stages.scalar, job, count);
  if (has_formulas_) {
    formulas_.add_sources({job, job.first_patch, job.midway, corrector_rates_.code()},
                          count * planes(0));
  }
  if (gravity_ != nullptr) gravity_->kick(job.mesh, job.first_patch, count, job.falling_mass);
  if (has_sources_) inspect(job, job.first_patch, count);
}

void Pipeline::inspect(const GasJob& job, int first, int count) const {
  support_.inspect({job, first}, count * InspectJob::items_per_patch(flow_.box.dimension));
}

// A GPU works on a few hundred patches at once, and each takes a fixed time. Fewer patches finish
// sooner in thinner pieces, though every piece has about two planes of overhead.
void Pipeline::sweep(const SweepLaunch& kernel, UpdateJob& job, int count, bool may_cut) const {
  job.piece_bits = 0;
  if (may_cut && device_.is_gpu() && flow_.box.dimension == 3) {
    const int at_once = device_.multiprocessors() * kernel.resident;
    const auto cost = [&](int bits) {
      const std::int64_t waves = ((std::int64_t{count} << bits) + at_once - 1) / at_once;
      return waves * ((patch_edge >> bits) + 2);
    };
    job.piece_bits = std::min({0, 1, 2, 3}, [&](int a, int b) { return cost(a) < cost(b); });
  }
  kernel.launch(job, count << job.piece_bits);
}

}  // namespace squall
