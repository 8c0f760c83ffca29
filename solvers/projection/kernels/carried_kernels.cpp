// The projection method's kernels for scalars, eddies and the adaptive mesh.
#include "amr/kernels/demand.hpp"
#include "amr/kernels/slope_within.hpp"
#include "amr/kernels/transfer.hpp"
#include "solvers/projection/kernels/scalar_transport.hpp"

namespace squall {
namespace {

/// The sum over pairs of axes of (du_a/dx_b + sign du_b/dx_a)^2.
template <class T, int Dim, class Around>
SQUALL_INLINE Lanes<T> squared_shear(const FluidPatch<T, Dim>& patch, const Around& around,
                                     T sign) {
  Lanes<T> sum{};
  SQUALL_UNROLL for (int a = 1; a < Dim; ++a) {
    SQUALL_UNROLL for (int b = 0; b < a; ++b) {
      const Lanes<T> shear = patch.per_spacing[b] * central(around, a, b) +
                             sign * patch.per_spacing[a] * central(around, b, a);
      sum += shear * shear;
    }
  }
  return sum;
}

/// Smagorinsky's viscosity: the mixing length squared, times the root of 2 S:S.
template <class T, int Dim>
struct EddyKernel
    : KernelShape<Stencil<T, Dim, 1, Dim>::threads, typename Stencil<T, Dim, 1, Dim>::Scratch, 3> {
  using Job = EddyJob;
  using Cells = Stencil<T, Dim, 1, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, job.first_patch + item);
    if (patch.is_solid()) return;
    T* result = patch.next().origin + job.variables.eddy_viscosity() * patch.cells;
    const auto length = static_cast<T>(job.mixing_length / (1 << patch.patch.location.level));
    const T* regular = patch.regular_cells();
    Lanes<T> largest{};
    Cells::march(patch, scratch, Dim - 1, [&](const auto& around, int cell) SQUALL_LAMBDA {
      Lanes<T> square = squared_shear(patch, around, T{1});
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        const Lanes<T> stretch = patch.per_spacing[axis] * central(around, axis, axis);
        square += 2 * stretch * stretch;
      });
      Lanes<T> viscosity = length * length * square_root(square);
      // Eddies die out at a wall.
      if (regular != nullptr)
        viscosity = load_constant(regular + cell) > 0 ? viscosity : Lanes<T>{};
      largest = greater(largest, viscosity);
      store_result(result + cell, viscosity);
    });
    T eigenvalue = 0;
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      eigenvalue += 4 * patch.per_spacing[axis] * patch.per_spacing[axis];
    });
    tally_maximum(job.tally, item, Seen::eddy_diffusion, eigenvalue * largest);
  }
};

template <class T, int Dim>
struct TagKernel : KernelShape<Stencil<T, Dim, 1, Dim + 1>::threads,
                               typename Stencil<T, Dim, 1, Dim + 1>::Scratch, 3> {
  using Job = FluidTagJob;
  using Cells = Stencil<T, Dim, 1, Dim + 1>;

  static SQUALL_INLINE void run(const Job& job, int item, typename Cells::Scratch& scratch) {
    const FluidPatch<T, Dim> patch(job, item);
    if (patch.is_solid()) return;
    Demand demand = 0;
    Cells::march(
        patch, scratch, greater(job.variable, 0),
        [&](const auto& around, int offset) SQUALL_LAMBDA {
          Lanes<T> score{};
          if (job.variable < 0) {
            score = square_root(squared_shear(patch, around, T{-1})) / patch.per_spacing[0];
          } else {
            for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
              score = greater(score, magnitude(central(around, Dim, axis)));
            });
          }
          const auto travel = make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
            return static_cast<T>(job.horizon) * patch.per_spacing[axis] *
                   magnitude(around(axis, {}));
          });
          demand |= demand_of_run(cell_of(offset), static_cast<T>(job.weight) * score, travel);
        });
    add_demand(job.demands + item, demand);
  }
};

template <class T, int Dim>
struct FluidCells {
  using Real = T;
  static constexpr int dimension = Dim;
  static constexpr int count = Dim + 2;

  /// Linear. The velocity and the pressures take the multigrid's slopes, so that both agree on the
  /// gradient across a level jump. The rest must stay within their range.
  struct Interpolation {
    template <class Threads>
    static SQUALL_INLINE void fill(Threads /*threads*/, const PatchAccess<T>& source,
                                   const Index& first, const Slab<T>& to, const Index& extent) {
      const auto half = [&](int axis) SQUALL_LAMBDA { return (extent[axis] + 1) / 2; };
      const Slab<const T> now = source.now();
      Threads::each(half(0), half(1), half(2), [&](int x, int y, int z) SQUALL_LAMBDA {
        const Index cell{first[0] + x, first[1] + y, first[2] + z};
        const auto set_children = [&](int v, auto slope) SQUALL_LAMBDA {
          const Vec<T, Dim> slopes = make_vec<Dim>(slope);
          const T center = now.at(cell)[v];
          SQUALL_UNROLL for (int child = 0; child < 1 << Dim; ++child) {
            T rise = 0;
            SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) rise +=
                (child >> axis & 1) != 0 ? slopes[axis] : -slopes[axis];
            to.at(2 * x + (child & 1), 2 * y + (child >> 1 & 1), 2 * z + (child >> 2))[v] =
                center + T(0.25) * rise;
          }
        };
        SQUALL_ROLLED for (int v = 0; v < count; ++v) {
          set_children(v, [&](int axis) SQUALL_LAMBDA {
            return slope_within(cell[axis], patch_edge, [&](int i) SQUALL_LAMBDA {
              return now.at(shifted(cell, axis, i - cell[axis]))[v];
            });
          });
        }
        SQUALL_ROLLED for (int v = count; v < source.mesh.variables; ++v) {
          set_children(v, [&](int axis) SQUALL_LAMBDA {
            const T center = now.at(cell)[v];
            return minmod(center - source.cell(shifted(cell, axis, -1))[v],
                          source.cell(shifted(cell, axis, 1))[v] - center);
          });
        }
      });
    }
  };
};

template <class T, int Dim>
struct RefluxKernel : KernelShape<Dim == 3 ? 256 : 32> {
  using Job = RefluxJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const FluidPatch<T, Dim> patch(job, job.patches[item]);
    if (patch.is_solid()) return;
    each_corrected_cell<Group<RefluxKernel::threads>>(
        patch, [&](int face, int number) SQUALL_LAMBDA {
          const double ratio = job.dt * job.aspect[face / 2] * (1 << patch.patch.location.level);
          const auto factor = static_cast<T>((face & 1) != 0 ? ratio : -ratio);
          for (int v = job.first; v < job.first + job.count; ++v) {
            patch.next().at(cell_on_face(face, number))[v] +=
                factor * (patch.flux(face, 0, number)[v] - patch.flux(face, 1, number)[v]);
          }
        });
  }
};

}  // namespace

template <>
CarriedKernels carried_kernels<this_target>(const FluidChoice& choice) {
  return for_fluid(choice, []<class T, int Dim>(T, Constant<Dim>) {
    return CarriedKernels{launch<ScalarKernel<T, Dim>>,
                          launch<ScalarSeamKernel<T, Dim>>,
                          launch<EddyKernel<T, Dim>>,
                          launch<TagKernel<T, Dim>>,
                          launch<TransferKernel<FluidCells<T, Dim>>>,
                          launch<RefluxKernel<T, Dim>>};
  });
}

}  // namespace squall
