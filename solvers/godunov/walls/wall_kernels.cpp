#include "solvers/godunov/walls/wall_gas.hpp"
#include "solvers/godunov/walls/wall_scalar.hpp"

namespace squall {
namespace {

template <class Gas>
struct WallKernel : KernelShape<WallPatch<Gas>::threads, NoScratch, 2> {
  using Job = WallJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const WallPatch<Gas> place(job, item);
    WallGas<Gas>(place).run();
    if (job.loads != nullptr) return;
    for (int scalar = 0; scalar < job.conserved - Gas::count; ++scalar)
      WallScalar<Gas>(place, scalar).run();
  }
};

template <class Gas>
struct SealKernel : KernelShape<128> {
  using Job = InspectJob;
  using T = typename Gas::Real;
  using V = Lanes<T>;
  static constexpr int parts = Job::items_per_patch(Gas::dimension);
  static constexpr int cells = cells_in_patch(Gas::dimension);

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const int number = job.patch_at(job.first_patch + item / parts);
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[number], Gas::dimension};
    const Fluidity<T> fluid(job, number);
    Watch<Gas, V, Signal::at_walls> watch;
    bool is_bad = false;
    Group<threads>::each_run<lane_count<T>>(cells / parts, [&](int in_part) SQUALL_LAMBDA {
      const int cell = item % parts * (cells / parts) + in_part;
      T* first = patch.next().origin + cell;
      const V volume =
          fluid.kind == PatchKind::cut ? load_constant(&fluid.block.volume(cell_of(cell))) : V{};
      const bool has_solid = any(volume == 0);
      const auto sealed = [&](int v) SQUALL_LAMBDA {
        const V value = volume > 0 ? load(first + v * cells) : V{} + solid_value<Gas>(job, v);
        if (has_solid) store(first + v * cells, value);
        return value;
      };
      const auto u = make_vec<Gas::count>(sealed);
      is_bad |= any(watch.observe(job, gas_of<Gas>(job).primitive(u), patch.patch.location.level));
      for (int v = Gas::count; v < job.conserved; ++v) {
        const ScalarBounds& bounds = job.bounds[v - Gas::count];
        const V amount = sealed(v);
        const auto stray = strays(bounds, amount, u[0]);
        is_bad |= any(stray);
        store(first + v * cells, stray ? amount : within(bounds, amount, u[0]));
      }
    });
    if (is_bad) report_trouble(job, number);
    watch.report(job);
  }

  /// Round-off must not add up over the steps.
  static SQUALL_INLINE V within(const ScalarBounds& bounds, V amount, V density) {
    return lesser(greater(amount, static_cast<T>(bounds.lower) * density),
                  static_cast<T>(bounds.upper) * density);
  }
};

}  // namespace

template <>
WallKernels wall_kernels<this_target>(const KernelChoice& choice) {
  return for_gas(choice, []<class Gas>(Gas) {
    if constexpr (Gas::dimension == 1) {
      return WallKernels{};
    } else {
      return WallKernels{launch<WallKernel<Gas>>, launch<SealKernel<Gas>>};
    }
  });
}

}  // namespace squall
