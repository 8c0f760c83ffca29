// The two ends of a projection: the divergence that it removes, and the velocities that it leaves.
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
    const T* base = patch.in(job.base);
    T* next = patch.next().origin;
    const auto rough_force = patch.in(job.rough_force);
    const auto lag = static_cast<T>(job.projection.lag);
    const bool is_step = job.projection.dt > 0;
    const auto per_dt = static_cast<T>(is_step ? 1 / job.projection.dt : 0);
    const auto viscosity = static_cast<T>(job.viscosity);
    const auto extrapolation = static_cast<T>(job.extrapolation);
    const auto per_speed = static_cast<T>(1 / job.speed_unit);
    V squared_change{};
    V top_signal{};
    V top_square{};
    V top_divergence{};

    Cells::march(patch, scratch, Place::potential, [&](const auto& around, int cell) SQUALL_LAMBDA {
      const auto old = make_vec<Dim>(
          [&](int axis) SQUALL_LAMBDA { return load_result(base + axis * Place::cells + cell); });
      const auto impulse = [&](const Index& by) SQUALL_LAMBDA {
        return around(Place::potential, by) - lag * around(Place::pressure, by);
      };
      V signal{};
      V square{};
      V divergence{};
      V removed{};
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const T per_spacing = patch.per_spacing[axis];
        V velocity = around(axis, {}) - per_spacing * central(around, Place::potential, axis);
        if (rough_force[axis] != nullptr) velocity -= lag * load_result(rough_force[axis] + cell);
        store_result(next + axis * Place::cells + cell, velocity);
        const V change = per_speed * (velocity - old[axis]);
        squared_change += change * change;
        signal += per_spacing * magnitude(velocity);
        square += (per_speed * velocity) * (per_speed * velocity);
        divergence += per_spacing * (projected_velocity(patch, around, Place::potential, axis, 1) -
                                     projected_velocity(patch, around, Place::potential, axis, 0));
        removed += per_spacing * per_spacing *
                   (impulse(along(axis, 1)) + impulse(along(axis, -1)) - 2 * impulse({}));
      });
      top_signal = greater(top_signal, signal);
      top_square = greater(top_square, square);
      top_divergence = greater(top_divergence, magnitude(divergence));

      // The second term is the rotational form's. Without it the pressure of a very viscous flow
      // would take ever more steps to settle.
      const V change = is_step ? per_dt * impulse({}) - viscosity * removed : V{};
      const V pressure = around(Place::pressure, {}) + change;
      store_result(next + Place::pressure * Place::cells + cell, pressure);
      store_result(next + Place::potential * Place::cells + cell,
                   is_step ? pressure + extrapolation * change
                           : load_result(base + Place::potential * Place::cells + cell));
    });

    T finest = patch.per_spacing[0];
    for_axes<Dim>([&](auto axis)
                      SQUALL_LAMBDA { finest = greater(finest, patch.per_spacing[axis]); });
    add_to_sum(job.tally, item, static_cast<int>(Seen::velocity_change),
               patch.volume() * widened(squared_change, [](double a, double b) { return a + b; }));
    tally_maximum(job.tally, item, Seen::signal, top_signal);
    tally_maximum(job.tally, item, Seen::squared_speed, top_square);
    tally_maximum(job.tally, item, Seen::divergence, top_divergence / finest);
  }
};

template <class T, int Dim>
struct FaceVelocityKernel : NearShape<T, Dim, Dim + 1, 3> {
  using Job = FaceVelocityJob;
  using Cells = Stencil<T, Dim, 1, Dim + 1>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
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
