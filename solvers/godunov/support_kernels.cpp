// The kernels that every shock-capturing scheme shares.
#include "amr/kernels/reflux.hpp"
#include "amr/kernels/tally.hpp"
#include "amr/kernels/transfer.hpp"
#include "solvers/godunov/boundary.hpp"
#include "solvers/godunov/tag.hpp"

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
    reflux<Threads, Gas::count>(patch, job.speed_unit);
    Watch<Gas, T> watch;
    each_corrected_cell<Threads>(patch, [&](int face, int along) SQUALL_LAMBDA {
      const Index cell = cell_on_face(face, along);
      const auto w = gas_of<Gas>(job).primitive(patch.next().at(cell).template get<Gas::count>());
      watch.observe(job, w, [&](int /*lane*/) SQUALL_LAMBDA {
        return Failure{job.mesh.tick, Failure::no_side, number, offset_of(cell)};
      });
    });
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
    constexpr int parts = Job::items_per_patch(Dim);
    constexpr int cells = cells_in_patch(Dim);
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[item / parts], Dim};
    const T* states = patch.now().origin;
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
      sums = sums + u;
      twice_kinetic += Gas::dot(u, w);
      least_density = lesser(least_density, w[0]);
      least_pressure = lesser(least_pressure, w[Gas::last]);
      top_speed_squared = greater(top_speed_squared, Gas::dot(w, w));
      watch.observe(job, w, [&](int i) SQUALL_LAMBDA {
        return Failure{0, Failure::no_side, item / parts, cell + i};
      });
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
SupportKernels support_kernels<this_target>(int dimension, Precision precision) {
  return for_precision(precision, [&]<class T>(T) {
    return for_dimension(dimension, [](auto dim) {
      using Gas = IdealGas<T, decltype(dim)::value>;
      return SupportKernels{launch<TransferKernel<Gas>>, launch<BoundaryKernel<Gas>>,
                            launch<CorrectKernel<Gas>>, launch<TagKernel<Gas>>,
                            launch<TotalsKernel<T, Gas::dimension>>};
    });
  });
}

}  // namespace squall
