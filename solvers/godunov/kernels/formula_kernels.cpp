// The kernels that run the user's formulas during a step: boundaries and sources.
#include "solvers/godunov/kernels/boundary.hpp"

namespace squall {
namespace {

/// Calls `f(first cell)` for each run of `Length` cells in plane `z` of a patch grown by `width`.
template <int Length, class F>
SQUALL_INLINE void each_run_in_plane(int dimension, int width, int z, F f) {
  const int edge = patch_edge + 2 * width;
  Group<128>::each_run<Length>(dimension > 1 ? edge * edge : edge, [&](int i) SQUALL_LAMBDA {
    f(Index{i % edge - width, dimension > 1 ? i / edge - width : 0, dimension > 2 ? z - width : 0});
  });
}

/// The program reads the stored state, and gives the rates of the primitive variables.
template <class T>
struct PredictSources : KernelShape<128> {
  using Job = SourceJob;
  static constexpr int length = this_target == Target::cpu ? patch_edge + 2 : 1;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const int dimension = job.mesh.box.dimension;
    const int planes = dimension == 3 ? patch_edge + 2 : 1;
    const PatchAccess<T> patch{
        job.mesh, job.mesh.patches[job.patch_at(job.first_patch + item / planes)], dimension};
    const Slab<T> changes = work_slab<T>(job.midway, item / planes, dimension, job.midway.rim);
    const double half_step = 0.5 * patch.level().dt;
    each_run_in_plane<length>(dimension, 1, item % planes, [&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<const T> first = patch.cell(cell);
      const CellRef<const T> middle = length > 1 ? patch.cell(shifted(cell, 0, 1)) : first;
      const CellRef<const T> last = length > 1 ? patch.cell(shifted(cell, 0, length - 1)) : first;
      run_on_row<length>(
          job.code, job.mesh.box, patch.patch.location, cell, job.mesh.time,
          [&](int variable, auto& lanes) SQUALL_LAMBDA {
            lanes[0] = first[variable];
            for (int i = 1; i < length - 1; ++i) lanes[i] = (&middle[variable])[i - 1];
            lanes[length - 1] = last[variable];
          },
          [&](int variable, const auto& lanes) SQUALL_LAMBDA {
            T* row = &changes.at(cell)[variable];
            for (int i = 0; i < length; ++i) row[i] = static_cast<T>(half_step * lanes[i]);
          });
    });
  }
};

/// The program reads the midway state, then the state before the step, then the state after it. It
/// gives the rates of the stored variables, with the density last.
template <class T>
struct AddSources : KernelShape<128> {
  using Job = SourceJob;
  static constexpr int length = this_target == Target::cpu ? patch_edge : 1;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const int dimension = job.mesh.box.dimension;
    const int planes = dimension == 3 ? patch_edge : 1;
    const int variables = job.conserved;
    const PatchAccess<T> patch{
        job.mesh, job.mesh.patches[job.patch_at(job.first_patch + item / planes)], dimension};
    const Slab<const T> midway =
        work_slab<T>(job.midway, item / planes, dimension, job.midway.rim).read_only();
    const double dt = patch.level().dt;
    each_run_in_plane<length>(dimension, 0, item % planes, [&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<const T> halfway = midway.at(cell);
      const CellRef<const T> now = patch.now().at(cell);
      const CellRef<T> next = patch.next().at(cell);
      run_on_row<length>(
          job.code, job.mesh.box, patch.patch.location, cell, job.mesh.time + 0.5 * dt,
          [&](int input, auto& lanes) SQUALL_LAMBDA {
            const T* row = input < variables
                               ? &halfway[input]
                               : (input < 2 * variables ? &now[input - variables]
                                                        : &next[input - 2 * variables]);
            for (int i = 0; i < length; ++i) lanes[i] = row[i];
          },
          [&](int output, const auto& lanes) SQUALL_LAMBDA {
            T* row = &next[output + 1 < variables ? output + 1 : 0];
            for (int i = 0; i < length; ++i) row[i] = static_cast<T>(row[i] + dt * lanes[i]);
          });
    });
  }
};

}  // namespace

template <>
FormulaKernels formula_kernels<this_target>(const KernelChoice& choice) {
  return for_gas(choice, []<class Gas>(Gas) {
    using T = typename Gas::Real;
    return FormulaKernels{launch<BoundaryKernel<T, Gas::dimension>>, launch<PredictSources<T>>,
                          launch<AddSources<T>>};
  });
}

}  // namespace squall
