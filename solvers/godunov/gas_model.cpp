#include "solvers/godunov/gas_model.hpp"

#include <algorithm>
#include <bit>

#include "amr/expression/program.hpp"

namespace squall {
namespace {

template <class T>
GasConstants<T> gas_constants(const FlowCase& flow) {
  GasConstants<T> constants{static_cast<T>(flow.gamma),
                            static_cast<T>(flow.gamma - 1),
                            static_cast<T>(1 / (flow.gamma - 1)),
                            {},
                            0};
  for (int axis = 0; axis < flow.box.dimension; ++axis) {
    constants.aspect[axis] = static_cast<T>(flow.box.spacing(0, 0) / flow.box.spacing(axis, 0));
    constants.aspect_sum += constants.aspect[axis];
  }
  return constants;
}

}  // namespace

GasModel::GasModel(const FlowCase& flow, Device& device, const Communicator& communicator)
    : flow_(flow),
      device_(device),
      communicator_(communicator),
      report_(device, 1),
      tally_(device) {
  for_target(device.is_gpu(), [&](auto target) {
    kernels_ = support_kernels<target>(flow.box.dimension, flow.scheme.precision);
    update_ = hancock_kernel<target>(flow.box.dimension, flow.scheme.precision);
  });
  start_watch();
}

void GasModel::set_units(const Units& units) {
  units_ = units;
  side_programs_.clear();
  for (int side = 0; side < 2 * flow_.box.dimension; ++side) {
    const Boundary& boundary = flow_.boundaries[side];
    const Program program(units.primitive(boundary.state, flow_.box.dimension));
    Buffer<Instruction>& code = side_programs_.emplace_back(device_);
    code.assign(program.instructions());
    sides_[side] = {boundary.type, {code.data(), static_cast<int>(program.instructions().size())}};
  }
}

GasJob GasModel::job(const MeshView& mesh) const {
  return {mesh, gas_constants<double>(flow_), gas_constants<float>(flow_), units_.speed,
          report_.data()};
}

void GasModel::start_watch() { report_.zero(); }

Sighting GasModel::finish_watch() {
  const StepReport mine = report_.to_host(1)[0];
  std::array words{mine.fastest, mine.failure};
  if (communicator_.size() > 1) {
    const PhaseScope phase(device_, Phase::waiting);
    communicator_.reduce(std::span<std::uint64_t>(words), MPI_MAX);
  }
  Sighting sighting{
      std::bit_cast<float>(static_cast<std::uint32_t>(words[0])) * units_.speed, words[1] != 0, {}};
  if (sighting.failed && mine.failure == words[1])
    sighting.failure = Failure::from_word(mine.failure);
  return sighting;
}

GasTotals GasModel::totals(const MeshView& mesh, int patches) {
  const PhaseScope phase(device_, Phase::reductions);
  const int dimension = flow_.box.dimension;
  kernels_.totals({job(mesh), tally_.start(dimension + 3)},
                  patches * TotalsJob::items_per_patch(dimension));
  const std::vector<Tally::Result> results = tally_.finish(communicator_);
  GasTotals totals{{},
                   results.back().sum * units_.pressure(),
                   -results[0].maximum * units_.density,
                   -results[1].maximum * units_.pressure(),
                   std::sqrt(results[2].maximum) * units_.speed};
  for (int variable = 0; variable < dimension + 2; ++variable) {
    totals.conserved.push_back(results[variable].sum * units_.conserved(variable, dimension));
  }
  return totals;
}

void GasModel::transfer(const TransferJob& job, int count) { kernels_.transfer(job, count); }

void GasModel::fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) {
  kernels_.fill_outer({job(mesh), regions, sides_}, count);
}

// A GPU works on a few hundred patches at once, and each takes a fixed time. Fewer patches finish
// sooner in thinner pieces, though every piece has about two planes of overhead.
int GasModel::piece_bits(int patches) const {
  if (!device_.is_gpu() || flow_.box.dimension < 3) return 0;
  const int at_once =
      device_.multiprocessors() * (flow_.scheme.precision == Precision::double_precision ? 2 : 3);
  const auto cost = [&](int bits) {
    const std::int64_t waves = ((std::int64_t{patches} << bits) + at_once - 1) / at_once;
    return waves * ((patch_edge >> bits) + 2);
  };
  return std::min({0, 1, 2, 3}, [&](int a, int b) { return cost(a) < cost(b); });
}

void GasModel::update(const MeshView& mesh, int first, int count) {
  UpdateJob update{job(mesh), first, piece_bits(count), {}};
  for (int level = 0; level <= flow_.refine.levels; ++level) {
    update.dt_over_dx[level] = units_.speed * mesh.levels[level].dt / flow_.box.spacing(0, level);
  }
  update_(update, count << update.piece_bits);
}

void GasModel::correct(const MeshView& mesh, const int* patches, int count) {
  kernels_.correct({job(mesh), patches}, count);
}

void GasModel::tag(const MeshView& mesh, double horizon, Demand* demands, int count) {
  if (flow_.refine.criteria.empty()) return;
  TagJob tag{job(mesh), 0, 0, 0, horizon, demands};
  for (const auto& [field, threshold] : flow_.refine.criteria) {
    if (field == "density") tag.density_weight = 1 / threshold;
    if (field == "pressure") tag.pressure_weight = 1 / threshold;
    if (field != "vorticity") continue;
    // Round-off in a gas at rest is no vorticity.
    const double least_speed = flow_.scheme.precision == Precision::double_precision ? 1e-10 : 1e-4;
    tag.vorticity_weight =
        1 / (threshold * std::max(totals(mesh, count).top_speed / units_.speed, least_speed));
  }
  kernels_.tag(tag, count);
}

}  // namespace squall
