// The two ends of a projection: the divergence that it removes, and the velocities that it leaves.
#include "solvers/projection/kernels/correction.hpp"
#include "solvers/projection/kernels/face_velocities.hpp"

namespace squall {
namespace {

/// Across the face below the cell that lies `above` along `axis`.
template <class T, int Dim, class Around>
SQUALL_INLINE Lanes<T> projected_velocity(const FluidPatch<T, Dim>& patch, const Around& around,
                                          int potential, int axis, int above) {
  const Index lower = along(axis, above - 1);
  const Index upper = along(axis, above);
  return T(0.5) * (around(axis, lower) + around(axis, upper)) -
         patch.per_spacing[axis] * (around(potential, upper) - around(potential, lower));
}

template <class T, int Dim, int Count, int Resident>
using NearShape = KernelShape<Stencil<T, Dim, 1, Count>::threads,
                              typename Stencil<T, Dim, 1, Count>::Scratch, Resident>;

template <class T, int Dim>
struct DivergenceKernel : NearShape<T, Dim, Dim, 4> {
  using Job = DivergenceJob;
  using Cells = Stencil<T, Dim, 1, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    T* result = patch.in(job.result);
    Cells::march(patch, scratch, Dim - 1, [&](const auto& around, int cell) SQUALL_LAMBDA {
      // The multigrid's operator is minus the Laplacian.
      Lanes<T> inflow{};
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        inflow -= patch.per_spacing[axis] * central(around, axis, axis);
      });
      store_result(result + cell, inflow);
    });
  }
};

template <class T, int Dim>
struct CorrectionKernel : NearShape<T, Dim, Dim + 2, 3> {
  using Job = CorrectionJob;
  using Cells = Stencil<T, Dim, 1, Dim + 2>;
  using Place = FluidPatch<T, Dim>;
  using V = Lanes<T>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const Place patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    const T* base = patch.in(job.base);
    T* next = patch.next().origin;
    const auto rough_force = patch.in(job.rough_force);
    const auto lag = static_cast<T>(job.projection.lag);
    const T* regular = patch.regular_cells();
    const PressureUpdate<T> update(job);
    CorrectionWatch<T, Dim, V> watch(job);

    Cells::march(patch, scratch, Place::potential, [&](const auto& around, int cell) SQUALL_LAMBDA {
      const auto before = [&](int v)
                              SQUALL_LAMBDA { return load_result(base + v * Place::cells + cell); };
      const auto impulse = [&](const Index& by) SQUALL_LAMBDA {
        return update.impulse(around(Place::potential, by), around(Place::pressure, by));
      };
      const Vec<V, Dim> old = make_vec<Dim>(before);
      Vec<V, Dim> velocity;
      V divergence{};
      V removed{};
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const T per_spacing = patch.per_spacing[axis];
        velocity[axis] = around(axis, {}) - per_spacing * central(around, Place::potential, axis);
        if (rough_force[axis] != nullptr)
          velocity[axis] -= lag * load_result(rough_force[axis] + cell);
        store_result(next + axis * Place::cells + cell, velocity[axis]);
        divergence += per_spacing * (projected_velocity(patch, around, Place::potential, axis, 1) -
                                     projected_velocity(patch, around, Place::potential, axis, 0));
        removed += per_spacing * per_spacing *
                   (impulse(along(axis, 1)) + impulse(along(axis, -1)) - 2 * impulse({}));
      });
      if (regular == nullptr) {
        watch.observe(patch, velocity, old, divergence, true);
      } else {
        watch.observe(patch, velocity, old, divergence, load_constant(regular + cell) > 0);
      }
      const auto pressures =
          update.pressures(around(Place::potential, {}), around(Place::pressure, {}), removed,
                           update.is_step() ? V{} : before(Place::potential));
      store_result(next + Place::pressure * Place::cells + cell, pressures[0]);
      store_result(next + Place::potential * Place::cells + cell, pressures[1]);
    });
    watch.report(job, patch, item);
  }
};

template <class T, int Dim>
struct FaceVelocityKernel : NearShape<T, Dim, Dim + 1, 3> {
  using Job = FaceVelocityJob;
  using Cells = Stencil<T, Dim, 1, Dim + 1>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    Cells::march(patch, scratch, patch.potential,
                 [&](const auto& around, int offset) SQUALL_LAMBDA {
                   const Index cell = cell_of(offset);
                   for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
                     T* lower = face_velocity<T, Dim>(job.faces, patch.patch.slot(), axis, cell);
                     if (cell[axis] + (axis == 0 ? lane_count<T> : 1) == patch_edge) {
                       store(lower + FaceVelocities::stride(axis),
                             projected_velocity(patch, around, Dim, axis, 1));
                     }
                     store(lower, projected_velocity(patch, around, Dim, axis, 0));
                   });
                 });
  }
};

}  // namespace

template <>
PressureKernels pressure_kernels<this_target>(const FluidChoice& choice) {
  return for_fluid(choice, []<class T, int Dim>(T, Constant<Dim>) {
    return PressureKernels{launch<DivergenceKernel<T, Dim>>, launch<CorrectionKernel<T, Dim>>,
                           launch<FaceVelocityKernel<T, Dim>>};
  });
}

}  // namespace squall
