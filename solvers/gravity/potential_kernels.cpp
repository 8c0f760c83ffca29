// The potential's halos, and what the Poisson solver is given.
#include "amr/kernels/tally.hpp"
#include "amr/kernels/transfer.hpp"
#include "solvers/gas/ideal_gas.hpp"
#include "solvers/gravity/patch_part.hpp"

namespace squall {
namespace {

/// Mirrors the potential at solid sides, and continues it as a parabola beyond open ones.
template <class T, int Dim>
struct FillOuter : KernelShape<Dim == 3 ? 128 : 32> {
  using Job = OuterPotentialJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const OuterRegion outer = job.regions[item];
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[outer.patch], Dim};
    const Index direction = direction_of(outer.region);
    const CellBox box = region_cells(direction, Dim, job.mesh.halo_depth);
    const Slab<T> to = patch.halo(outer.region).from_variable(job.potential());
    Index outward{};
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) outward[axis] =
        patch.ends(axis, direction[axis]) ? direction[axis] : 0;
    Group<FillOuter::threads>::each(
        box.extent[0], box.extent[1], box.extent[2], [&](int x, int y, int z) SQUALL_LAMBDA {
          const Index cell{box.lower[0] + x, box.lower[1] + y, box.lower[2] + z};
          to.at(cell).set(continued<Dim>(job, patch, outward, cell));
        });
  }

 private:
  /// For a cell that may lie outside the domain along the first `Axes` axes.
  template <int Axes>
  static SQUALL_INLINE Vec<T, 2> continued(const Job& job, const PatchAccess<T>& patch,
                                           const Index& outward, const Index& cell) {
    if constexpr (Axes == 0) {
      const CellRef<const T> state = patch.cell(cell);
      return {{state[job.potential()], state[job.potential() + 1]}};
    } else {
      constexpr int axis = Axes - 1;
      const int step = outward[axis];
      const int distance = step < 0 ? -cell[axis] : cell[axis] - (patch_edge - 1);
      const bool is_open = step != 0 && job.beyond.is_open(2 * axis + (step > 0 ? 1 : 0));
      const int back = is_open ? distance : 2 * distance - 1;
      const Vec<int, 3> parabola{{(distance + 1) * (distance + 2) / 2, -distance * (distance + 2),
                                  distance * (distance + 1) / 2}};
      const int points = is_open ? 3 : 1;
      Vec<T, 2> sum{};
      SQUALL_ROLLED for (int depth = 0; depth < points; ++depth) {
        sum = sum +
              static_cast<T>(is_open ? parabola[depth] : 1) *
                  continued<axis>(job, patch, outward, shifted(cell, axis, -step * (back + depth)));
      }
      return sum;
    }
  }
};

template <class T, int Dim>
struct Survey : PatchPart<T, Dim>::Shape {
  using Job = SurveyJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const PatchPart<T, Dim> part(job, item);
    Lanes<double> mass{};
    part.each_run([&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<T> next = part.next().at(cell);
      for (int i = 0; i < lane_count<T>; i += lane_count<double>)
        mass += load_as_double(&next[0] + i);
      if (job.dt == 0) return;
      T* potential = &next[job.potential()];
      T* rate = &next[job.potential() + 1];
      const Lanes<T> expected = load(potential) + static_cast<T>(job.dt) * load(rate);
      store(potential, expected);
      store(rate, expected);
    });
    add_to_sum(job.tally, item, 0, part.cell_volume() * mass);
  }
};

template <class T, int Dim>
struct RightSide : PatchPart<T, Dim>::Shape {
  using Job = RightSideJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const PatchPart<T, Dim> part(job, item);
    T* right_side =
        static_cast<T*>(job.right_side) + std::ptrdiff_t{part.patch.slot()} * job.slot_stride;
    Lanes<T> largest_excess{};
    Lanes<T> largest_change{};
    part.each_run([&](const Index& cell) SQUALL_LAMBDA {
      const Lanes<T> density = load(&part.next().at(cell)[0]);
      const Lanes<T> excess = density - static_cast<T>(job.background);
      store(right_side + offset_of(cell), static_cast<T>(-job.coupling) * excess);
      largest_excess = greater(largest_excess, magnitude(excess));
      largest_change = greater(largest_change, magnitude(density - load(&part.now().at(cell)[0])));
    });
    add_to_maximum(job.tally, item, 0, part.spacing(0) * for_maximum(largest_excess));
    add_to_maximum(job.tally, item, 1, part.spacing(0) * for_maximum(largest_change));
  }
};

}  // namespace

template <>
PotentialKernels potential_kernels<this_target>(int dimension, Precision precision) {
  return for_cells(dimension, precision, []<class T, class Dim>(T, Dim) {
    constexpr int dim = Dim::value;
    return PotentialKernels{launch<TransferKernel<IdealGas<T, dim>, gravity_variables>>,
                            launch<FillOuter<T, dim>>, launch<Survey<T, dim>>,
                            launch<RightSide<T, dim>>};
  });
}

}  // namespace squall
