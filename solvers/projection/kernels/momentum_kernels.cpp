// A stage of the momentum equation, and what it needs on the faces between levels.
#include "amr/kernels/reflux.hpp"
#include "amr/kernels/slope_within.hpp"
#include "solvers/projection/kernels/momentum_flux.hpp"

namespace squall {
namespace {

template <class T, int Dim, bool HasEddies>
using StageStencil = Stencil<T, Dim, 2, Dim + (HasEddies ? 2 : 1)>;

template <class T, int Dim, bool HasEddies>
struct StageKernel : KernelShape<StageStencil<T, Dim, HasEddies>::threads,
                                 typename StageStencil<T, Dim, HasEddies>::Scratch, 2> {
  using Job = StageJob;
  using Cells = StageStencil<T, Dim, HasEddies>;
  using Around = typename Cells::Around;
  using Place = FluidPatch<T, Dim>;
  using V = Lanes<T>;
  static constexpr int eddies = Dim + 1;  // among the stencil's variables

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const Place patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    const MomentumFlux<T, Dim> flux(job, patch.per_spacing, eddies);
    const auto lag = static_cast<T>(job.lag);
    const T* base = patch.in(job.base);
    T* next = patch.next().origin;
    const auto force = patch.in(job.force);
    const auto rough_force = patch.in(job.rough_force);
    const auto friction = patch.in(job.friction);
    const auto uniform_force = make_vec<Dim>(
        [&](int axis) SQUALL_LAMBDA { return static_cast<T>(job.uniform_force[axis]); });
    const auto dt = static_cast<T>(job.dt);
    const auto friction_weight = static_cast<T>(job.friction_weight);
    const auto guess_weight = static_cast<T>(job.guess_weight);
    const bool is_last = job.is_last;
    const int last = HasEddies ? job.variables.eddy_viscosity() : Place::pressure;

    Cells::march(patch, scratch, last, [&](const Around& around, int cell) SQUALL_LAMBDA {
      auto velocity = make_vec<Dim>(
          [&](int axis) SQUALL_LAMBDA { return load_result(base + axis * Place::cells + cell); });
      const V latest = is_last ? load_result(base + Place::potential * Place::cells + cell) : V{};
      const Vec<V, Dim> outflow = divergence_of(flux, around);
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const V gradient = patch.per_spacing[axis] * central(around, Place::pressure, axis);
        V rate = uniform_force[axis] - gradient - outflow[axis];
        if (force[axis] != nullptr) rate += load_result(force[axis] + cell);
        if (friction[axis] != nullptr) rate += friction_weight * load_result(friction[axis] + cell);
        velocity[axis] += dt * rate;
        if (is_last) velocity[axis] += lag * gradient;
        if (is_last && rough_force[axis] != nullptr)
          velocity[axis] += lag * load_result(rough_force[axis] + cell);
        store_result(next + axis * Place::cells + cell, velocity[axis]);
      });
      const V pressure = around(Place::pressure, {});
      store_result(next + Place::pressure * Place::cells + cell, pressure);
      if (is_last)
        store_result(next + Place::potential * Place::cells + cell,
                     lag * pressure + guess_weight * (latest - pressure));
      if constexpr (HasEddies) store_result(next + last * Place::cells + cell, around(eddies, {}));
    });
  }

 private:
  /// The components share the weights of both faces, so each costs five products an axis.
  static SQUALL_INLINE Vec<V, Dim> divergence_of(const MomentumFlux<T, Dim>& flux,
                                                 const Around& around) {
    Vec<V, Dim> total{};
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      const Vec<V, 4> lower = flux.template weights<HasEddies>(around, axis, 0);
      const Vec<V, 4> upper = flux.template weights<HasEddies>(around, axis, 1);
      const Vec<V, 5> weights{
          {-lower[0], upper[0] - lower[1], upper[1] - lower[2], upper[2] - lower[3], upper[3]}};
      for_axes<Dim>([&](auto component) SQUALL_LAMBDA {
        const auto term = [&](int i) SQUALL_LAMBDA {
          return weights[i] * around(component, along(axis, i - 2));
        };
        V sum = (term(0) + term(4)) + (term(1) + term(3) + term(2));
        if constexpr (HasEddies)
          sum += flux.transposed(around, axis, 1, component) -
                 flux.transposed(around, axis, 0, component);
        total[component] = axis == 0 ? sum : total[component] + sum;
      });
    });
    return total;
  }
};

template <class T, int Dim, bool HasEddies>
struct SeamKernel : KernelShape<Dim == 3 ? 256 : 32> {
  using Job = SeamJob;
  using Threads = Group<SeamKernel::threads>;
  using Place = FluidPatch<T, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const Place patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    SQUALL_ROLLED for (int face = 0; face < 2 * Dim; ++face) {
      if ((patch.patch.faces_to_coarser >> face & 1) != 0) set_ghosts(job, patch, face);
    }
    if (!job.records) return;
    Threads::sync();
    const MomentumFlux<T, Dim> flux(job, patch.per_spacing, job.variables.eddy_viscosity());
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      SQUALL_ROLLED for (int above = 0; above < 2; ++above) {
        if (patch.patch.registers[2 * axis + above] >= 0) record(flux, patch, axis, above);
      }
    });
  }

 private:
  /// The mean of the two interpolated ghosts is the coarse cell's value, moved along the face. From
  /// it, the near ghosts make the mean of the fine faces' values the coarse face's. So neither
  /// volume nor the pressure's force is lost. The projection's gradient across the face needs
  /// another ghost, and the difference goes into the normal velocity's, as on a side.
  static SQUALL_INLINE void set_ghosts(const Job& job, const Place& patch, int face) {
    const int axis = face / 2;
    const int out = (face & 1) != 0 ? 1 : -1;
    const Slab<T> halo = patch.halo(region_of(along(axis, out)));
    Threads::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
      const Index cell = cell_on_face(face, number);
      const CellRef<const T> first = patch.now().at(cell);
      const CellRef<const T> second = patch.now().at(shifted(cell, axis, -out));
      const CellRef<T> near = halo.at(shifted(cell, axis, out));
      const CellRef<T> far = halo.at(shifted(cell, axis, 2 * out));
      const auto coarse = [&](int v) SQUALL_LAMBDA { return T(0.5) * (near[v] + far[v]); };
      const auto for_gradient = [&](int v) SQUALL_LAMBDA {
        return ghost_for_gradient(coarse(v), first[v], second[v]);
      };
      const T pressure = for_gradient(Place::pressure);
      const T potential = for_gradient(Place::potential);
      SQUALL_UNROLL for (int v = 0; v <= Place::potential; ++v) near[v] =
          coarse(v) + T(0.5) * (second[v] - first[v]);
      if (job.ghosts != Ghosts::projected) return;
      const T excess = near[Place::potential] - potential;
      near[axis] +=
          static_cast<T>(2 * out * job.aspect[axis] * (1 << patch.patch.location.level)) * excess;
      if (job.lag > 0) near[Place::pressure] = pressure + excess / static_cast<T>(job.lag);
    });
  }

  static SQUALL_INLINE void record(const MomentumFlux<T, Dim>& flux, const Place& patch, int axis,
                                   int above) {
    const int face = 2 * axis + above;
    T* fluxes = patch.flux_record(face);
    Threads::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
      const AroundOne<T> around{patch, cell_on_face(face, number)};
      const Vec<T, 4> weights = flux.template weights<HasEddies>(around, axis, above);
      Vec<T, Dim> sums{};
      SQUALL_UNROLL for (int i = 0; i < 4; ++i) {
        sums = sums + weights[i] *
                          patch.cell(shifted(around.cell, axis, above + i - 2)).template get<Dim>();
      }
      for_axes<Dim>([&](auto component) SQUALL_LAMBDA {
        if constexpr (HasEddies) sums[component] += flux.transposed(around, axis, above, component);
        fluxes[component * cells_on_face(Dim) + number] = sums[component] / patch.per_spacing[axis];
      });
    });
  }
};

template <class T, int Dim, bool HasEddies>
constexpr MomentumKernels kernels{launch<StageKernel<T, Dim, HasEddies>>,
                                  launch<SeamKernel<T, Dim, HasEddies>>};

}  // namespace

template <>
MomentumKernels momentum_kernels<this_target>(const FluidChoice& choice) {
  return for_fluid(choice, [&]<class T, int Dim>(T, Constant<Dim>) {
    return choice.has_eddies ? kernels<T, Dim, true> : kernels<T, Dim, false>;
  });
}

}  // namespace squall
