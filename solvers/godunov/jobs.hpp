// The arguments of the shock-capturing solvers' kernels. States are in the solver's own `Units`.
#pragma once

#include <array>
#include <cstdint>

#include "amr/exec/target.hpp"
#include "amr/expression/machine.hpp"
#include "amr/model.hpp"
#include "amr/probe/tally.hpp"
#include "solvers/flow_case.hpp"

namespace squall {

/// What kernels tell the host about a step. Both words only ever rise.
struct StepReport {
  /// The bits of a float: the largest signal speed, which is the sum over the axes of (|velocity| +
  /// sound speed) times the spacing along x over that along the axis.
  std::uint64_t fastest;
  /// A `Failure`'s word, or 0.
  std::uint64_t failure;
};

/// A cell with a state that is not physical. The earliest has the largest word.
struct Failure {
  int tick;
  int side;  ///< the side whose given state is at fault, or `no_side`
  int patch;
  int cell;

  static constexpr int no_side = 6;

  [[nodiscard]] SQUALL_SHARED std::uint64_t word() const {
    const auto bits = [](int value, int shift) {
      return static_cast<std::uint64_t>(value) << shift;
    };
    return ~(bits(tick, 56) | bits(side, 48) | bits(patch, 16) | bits(cell, 0));
  }
  static Failure from_word(std::uint64_t word) {
    const auto field = [&](int shift, std::uint64_t mask) {
      return static_cast<int>(~word >> shift & mask);
    };
    return {field(56, 0xff), field(48, 0xff), field(16, 0xffffffff), field(0, 0xffff)};
  }
};

/// Kernels take constants straight from their arguments, so those come in both precisions.
template <class T>
struct GasConstants {
  T gamma;
  T gamma_minus_one;
  T heat_per_pressure;
  std::array<T, 3> aspect;  ///< the spacing along x over that along each axis
  T aspect_sum;
};

struct GasJob {
  MeshView mesh;
  GasConstants<double> in_double;
  GasConstants<float> in_single;
  double speed_unit;
  StepReport* report;
};

/// An item is a piece of a patch.
struct UpdateJob : GasJob {
  int first_patch;
  int piece_bits;  ///< each patch is cut along z into 2 to this power
  std::array<double, level_capacity> dt_over_dx;
};

struct SideCondition {
  BoundaryType type;
  Code state;  ///< gives an inflow's primitive state
};

/// An item is a region.
struct BoundaryJob : GasJob {
  const OuterRegion* regions;
  std::array<SideCondition, 6> sides;
};

/// An item is a listed patch.
struct CorrectJob : GasJob {
  const int* patches;
};

/// An item is a patch. A weight is 1 over the threshold, or 0 for a field that is not watched.
struct TagJob : GasJob {
  double density_weight;
  double pressure_weight;
  double vorticity_weight;  ///< over the top speed too
  double horizon;
  Demand* demands;
};

/// An item is a quarter of a 3D patch, or a whole one. It also reports signal speeds.
struct TotalsJob : GasJob {
  /// Sums: the conserved variables, then the kinetic energy. Maxima: minus the density, minus the
  /// pressure and the squared speed.
  TallyView tally;

  static SQUALL_SHARED constexpr int items_per_patch(int dimension) {
    return dimension == 3 ? 4 : 1;
  }
};

struct SupportKernels {
  Launch<TransferJob> transfer;
  Launch<BoundaryJob> fill_outer;
  Launch<CorrectJob> correct;
  Launch<TagJob> tag;
  Launch<TotalsJob> totals;
};

template <Target>
SupportKernels support_kernels(int dimension, Precision precision);

template <Target>
Launch<UpdateJob> hancock_kernel(int dimension, Precision precision);

}  // namespace squall
