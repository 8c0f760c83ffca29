#pragma once

#include <cstdint>

#include "amr/patch.hpp"
#include "amr/transfer_job.hpp"

namespace squall {

/// What a patch asks of the mesh: a bit for each of its regions that should be on its own level at
/// least, and, `finer_demand_shift` higher, for each that should be finer.
using Demand = std::uint64_t;
inline constexpr int finer_demand_shift = 32;

/// The kernels that the mesh needs from a solver. Pointers are to device memory.
class Model {
 public:
  virtual ~Model() = default;

  virtual void transfer(const TransferJob& job, int count) = 0;
  virtual void fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) = 0;
  /// Takes the patches from `first` on through one step of their levels, and records their fluxes.
  virtual void update(const MeshView& mesh, int first, int count) = 0;
  /// Replaces the listed patches' own fluxes by those of their finer neighbours.
  virtual void correct(const MeshView& mesh, const int* patches, int count) = 0;
  /// Adds each patch's demand, for the next `horizon` of time. Collective; halos are filled.
  virtual void tag(const MeshView& mesh, double horizon, Demand* demands, int count) = 0;
};

}  // namespace squall
