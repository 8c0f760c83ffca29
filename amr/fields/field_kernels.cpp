#include "amr/fields/field_kernels.hpp"

#include "amr/kernels/tally.hpp"

namespace squall {
namespace {

template <class T>
struct FieldKernel : KernelShape<256> {
  using Job = FieldJob;
  using Threads = Group<threads>;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const Patch& patch = job.patches[item];
    const int cells = cells_in_patch(job.dimension);
    const T* x = cells_of<T>(job.x, patch.slot());
    const T* y = cells_of<T>(job.y, patch.slot());
    if (job.result.first != nullptr) {
      T* result = cells_of<T>(job.result, patch.slot());
      Threads::each_run<lane_count<T>>(cells, [&](int i) SQUALL_LAMBDA {
        store(result + i,
              static_cast<T>(job.a) * load(x + i) + static_cast<T>(job.b) * load(y + i));
      });
      return;
    }
    Lanes<double> sum{};
    Threads::each_run<lane_count<double>>(
        cells, [&](int i) SQUALL_LAMBDA { sum += load_as_double(x + i) * load_as_double(y + i); });
    add_to_sum(job.tally, item, 0, sum * std::ldexp(1.0, -job.dimension * patch.location.level));
  }
};

}  // namespace

template <>
Launch<FieldJob> field_kernel<this_target>(Precision precision) {
  return for_precision(precision,
                       []<class T>(T) -> Launch<FieldJob> { return launch<FieldKernel<T>>; });
}

}  // namespace squall
