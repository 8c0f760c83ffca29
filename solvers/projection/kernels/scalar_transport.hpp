// A stage of a scalar's transport.
#pragma once

#include "amr/kernels/limiter.hpp"
#include "amr/kernels/reflux.hpp"
#include "solvers/projection/kernels/face_velocities.hpp"

namespace squall {

/// Upwind, from limited slopes.
template <class V, class Around>
SQUALL_INLINE V scalar_flux(V velocity, const Around& around, int variable, int axis, int above) {
  const auto at = [&](int cell)
                      SQUALL_LAMBDA { return around(variable, along(axis, above + cell)); };
  const auto rises = velocity > 0;
  const V far = rises ? at(-2) : at(1);
  const V near = rises ? at(-1) : at(0);
  const V beyond = rises ? at(0) : at(-1);
  return velocity * (near + half_central_slope(near - far, beyond - near));
}

template <class T, int Dim>
struct ScalarKernel
    : KernelShape<Stencil<T, Dim, 2, 1>::threads, typename Stencil<T, Dim, 2, 1>::Scratch, 3> {
  using Job = ScalarJob;
  using Cells = Stencil<T, Dim, 2, 1>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    const T* base = patch.in(job.base) + job.variable * patch.cells;
    T* next = patch.next().origin + job.variable * patch.cells;
    const FaceVelocities faces{face_velocity<T, Dim>(job.faces, patch.patch.slot(), 0, {})};
    const auto dt = static_cast<T>(job.dt);
    const auto base_weight = static_cast<T>(job.base_weight);
    Cells::march(patch, scratch, job.variable, [&](const auto& around, int cell) SQUALL_LAMBDA {
      Lanes<T> value = around(0, {});
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const T* lower = face_velocity<T, Dim>(faces, 0, axis, cell_of(cell));
        value -=
            dt * patch.per_spacing[axis] *
            (scalar_flux(load_constant(lower + FaceVelocities::stride(axis)), around, 0, axis, 1) -
             scalar_flux(load_constant(lower), around, 0, axis, 0));
      });
      if (base_weight > 0) value += base_weight * (load_result(base + cell) - value);
      store_result(next + cell, value);
    });
  }
};

/// Records the fluxes on the faces between levels.
template <class T, int Dim>
struct ScalarSeamKernel : KernelShape<Dim == 3 ? 256 : 32> {
  using Job = ScalarJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    SQUALL_ROLLED for (int face = 0; face < 2 * Dim; ++face) {
      T* fluxes = patch.flux_record(face);
      if (fluxes == nullptr) continue;
      Group<ScalarSeamKernel::threads>::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
        const AroundOne<T> around{patch, cell_on_face(face, number)};
        const T velocity = *face_velocity<T, Dim>(job.faces, patch.patch.slot(), face / 2,
                                                  shifted(around.cell, face / 2, face & 1));
        fluxes[job.variable * cells_on_face(Dim) + number] =
            scalar_flux(velocity, around, job.variable, face / 2, face & 1);
      });
    }
  }
};

}  // namespace squall
