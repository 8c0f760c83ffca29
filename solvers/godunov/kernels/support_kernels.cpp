// The kernels that every shock-capturing scheme shares.
#include "amr/kernels/reflux.hpp"
#include "amr/kernels/tally.hpp"
#include "amr/kernels/transfer.hpp"
#include "solvers/godunov/kernels/mend.hpp"
#include "solvers/godunov/kernels/tag.hpp"

namespace squall {
namespace {

template <class Gas>
struct CorrectKernel : KernelShape<Gas::dimension == 3 ? 256 : 32> {
  using Job = CorrectJob;
  using T = typename Gas::Real;
  using Threads = Group<CorrectKernel::threads>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const int number = job.patches[item];
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[number], Gas::dimension};
    const Fluidity<T> fluid(job, number);
    if (fluid.kind == PatchKind::solid) return;
    reflux<Threads, Gas::count>(patch, job.speed_unit, job.mesh.variables - job.conserved);
    Watch<Gas, T> watch;
    each_corrected_cell<Threads>(patch, [&](int face, int along) SQUALL_LAMBDA {
      const CellRef<T> cell = patch.next().at(cell_on_face(face, along));
      if (fluid.volume(cell_on_face(face, along)) == 0) {
        for (int v = 0; v < job.conserved; ++v) cell[v] = solid_value<Gas>(job, v);
      }
      bool is_bad = watch.observe(job, gas_of<Gas>(job).primitive(cell.template get<Gas::count>()),
                                  patch.patch.location.level);
      for (int v = Gas::count; v < job.conserved; ++v)
        is_bad |= strays(job.bounds[v - Gas::count], cell[v], cell[0]);
      if (is_bad) report_trouble(job, number);
    });
    watch.report(job);
  }
};

template <class Gas>
struct InspectKernel : KernelShape<32> {
  using Job = InspectJob;
  using T = typename Gas::Real;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    constexpr int parts = Job::items_per_patch(Gas::dimension);
    constexpr int cells = cells_in_patch(Gas::dimension);
    const int number = job.patch_at(job.first_patch + item / parts);
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[number], Gas::dimension};
    const T* states = patch.next().origin + item % parts * (cells / parts);
    Watch<Gas, Lanes<T>> watch;
    bool is_bad = false;
    Group<threads>::each_run<lane_count<T>>(cells / parts, [&](int cell) SQUALL_LAMBDA {
      const auto u = make_vec<Gas::count>(
          [&](int v) SQUALL_LAMBDA { return load_constant(states + cell + v * cells); });
      is_bad |= any(watch.observe(job, gas_of<Gas>(job).primitive(u), patch.patch.location.level));
    });
    if (is_bad) report_trouble(job, number);
    watch.report(job);
  }
};

/// Works in double precision whatever is stored.
template <class T, int Dim>
struct TotalsKernel : KernelShape<32> {
  using Job = TotalsJob;
  using Gas = IdealGas<double, Dim>;
  using V = Lanes<double>;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    constexpr int parts = InspectJob::items_per_patch(Dim);
    constexpr int cells = cells_in_patch(Dim);
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[item / parts], Dim};
    const T* states = patch.now().origin;
    const Fluidity<T> fluid(job, item / parts);
    if (fluid.kind == PatchKind::solid) return;
    Vec<V, Gas::count> sums{};
    V twice_kinetic{};
    V least_density = V{} + HUGE_VAL;
    V least_pressure = least_density;
    V top_speed_squared{};
    Watch<Gas, V> watch;
    Group<threads>::each_run<lane_count<double>>(cells / parts, [&](int in_part) SQUALL_LAMBDA {
      const int cell = item % parts * (cells / parts) + in_part;
      const auto u = make_vec<Gas::count>(
          [&](int v) SQUALL_LAMBDA { return load_as_double(states + cell + v * cells); });
      const auto w = gas_of<Gas>(job).primitive(u);
      const V part = fluid.kind == PatchKind::cut
                         ? load_as_double(&fluid.block.volume(cell_of(cell)))
                         : V{} + 1;
      sums = sums + part * u;
      twice_kinetic += part * Gas::dot(u, w);
      least_density = part > 0 ? lesser(least_density, w[0]) : least_density;
      least_pressure = part > 0 ? lesser(least_pressure, w[Gas::last]) : least_pressure;
      top_speed_squared = greater(top_speed_squared, Gas::dot(w, w));
      if (const auto bad = watch.observe(job, w, patch.patch.location.level); any(bad)) {
        for (int i = 0; i < lanes_in<V>; ++i) {
          if (lane(bad, i) != 0) report_failure(job, Failure::gas, item / parts, cell + i);
        }
      }
    });
    const double volume = job.mesh.box.cell_volume(patch.patch.location.level);
    SQUALL_UNROLL for (int v = 0; v < Gas::count; ++v)
        add_to_sum(job.tally, item, v, volume * sums[v]);
    add_to_sum(job.tally, item, Gas::count, 0.5 * volume * twice_kinetic);
    add_to_maximum(job.tally, item, 0, -least_density);
    add_to_maximum(job.tally, item, 1, -least_pressure);
    add_to_maximum(job.tally, item, 2, top_speed_squared);
    watch.report(job);
  }
};

}  // namespace

template <>
SupportKernels support_kernels<this_target>(const KernelChoice& choice) {
  return for_gas(choice, []<class Gas>(Gas) {
    return SupportKernels{
        launch<TransferKernel<Gas>>, launch<CorrectKernel<Gas>>,
        launch<MendKernel<Gas>>,     launch<TagKernel<Gas>>,
        launch<InspectKernel<Gas>>,  launch<TotalsKernel<typename Gas::Real, Gas::dimension>>};
  });
}

}  // namespace squall
