#include "amr/multigrid/kernels/between_levels.hpp"
#include "amr/multigrid/kernels/coarsen_weights.hpp"
#include "amr/multigrid/kernels/smooth.hpp"

namespace squall {
namespace {

template <class T, int Dim>
struct FaceKernel : KernelShape<32> {
  using Job = FaceJob;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const FaceTransfer transfer = job.transfers[item];
    const BlockShape<Dim, false> shape(job.shape);
    const int axis = transfer.face / 2;
    const int na = shape[along_face(axis, 0)];
    const int nb = shape[along_face(axis, 1)];
    const int step_a = shape.stride(along_face(axis, 0));
    const int step_b = shape.stride(along_face(axis, 1));
    const int upper = transfer.face & 1;
    const int inward = (1 - 2 * upper) * shape.stride(axis);
    const T* layer = cells_of<T>(job.unknown, transfer.source) - upper * (shape[axis] - 1) * inward;
    T* target = static_cast<T*>(job.face_store) + transfer.target;
    const auto at = [&](int a, int b) SQUALL_LAMBDA { return layer + (a * step_a + b * step_b); };
    const auto give = [&](int count_a, int count_b, auto value) SQUALL_LAMBDA {
      Group<threads>::each(count_a, count_b, 1, [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
        target[a + count_a * b] = value(a, b);
      });
    };

    if (transfer.source_is == Across::remote) {
      give(na, nb, [&](int a, int b) SQUALL_LAMBDA { return *at(a, b); });
    } else if (transfer.source_is == Across::finer) {
      give((na + 1) / 2, (nb + 1) / 2, [&](int a, int b) SQUALL_LAMBDA {
        const auto pair = [&](int da, int db) SQUALL_LAMBDA {
          return at(2 * a + da, 2 * b + db)[0] + at(2 * a + da, 2 * b + db)[inward];
        };
        T sum = pair(0, 0);
        if constexpr (Dim > 1) sum += pair(1, 0);
        if constexpr (Dim > 2) sum += pair(0, 1) + pair(1, 1);
        return sum * (T{1} / (1 << Dim));
      });
    } else {
      give(na, nb, [&](int fine_a, int fine_b) SQUALL_LAMBDA {
        const int a = ((transfer.quarter & 1) * na + fine_a) / 2;
        const int b = ((transfer.quarter >> 1) * nb + fine_b) / 2;
        T value = *at(a, b);
        if constexpr (Dim > 1) {
          value += ((fine_a & 1) != 0 ? T(0.25) : T(-0.25)) *
                   slope_within(a, na, [&](int i) SQUALL_LAMBDA { return *at(i, b); });
        }
        if constexpr (Dim > 2) {
          value += ((fine_b & 1) != 0 ? T(0.25) : T(-0.25)) *
                   slope_within(b, nb, [&](int i) SQUALL_LAMBDA { return *at(a, i); });
        }
        return value;
      });
    }
  }
};

template <class T>
struct TransformKernel : KernelShape<32> {
  using Job = TransformJob;
  static constexpr int rows = Job::rows_per_item;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    const auto* values = static_cast<const T*>(job.values);
    const auto* eigenvalues = static_cast<const T*>(job.eigenvalues);

    const int runs = Job::runs(job.length);
    const int first = item % runs * Job::columns_per_item;
    const auto row = make_vec<rows>(
        [&](int i) SQUALL_LAMBDA { return lesser(item / runs * rows + i, job.rows - 1); });
    Group<threads>::each_run<lane_count<T>>(
        lesser(Job::columns_per_item, job.length - first), [&](int run) SQUALL_LAMBDA {
          const int column = first + run;
          const T* weights = static_cast<const T*>(job.matrix) + column;
          Vec<Lanes<T>, rows> sums{};

          for (int j = 0; j < job.length; ++j) {
            const Lanes<T> weight = load_constant(weights + j * Job::pitch(job.length));
            SQUALL_UNROLL for (int i = 0; i < rows; ++i) sums[i] +=
                values[j * job.rows + row[i]] * weight;
          }
          SQUALL_UNROLL for (int i = 0; i < rows; ++i) {
            for (int k = 0; k < lesser(lane_count<T>, job.length - column); ++k) {
              const int at = row[i] * job.length + column + k;
              T value = lane(sums[i], k);
              if (eigenvalues != nullptr) {
                const T divisor = eigenvalues[at] + static_cast<T>(job.shift);
                value = divisor > 0 ? value / divisor : 0;
              }
              static_cast<T*>(job.result)[at] = value;
            }
          }
        });
  }
};

template <class T, int Dim, bool Full>
BlockKernels block_kernels() {
  return {launch<SmoothKernel<T, Dim, Full>>, launch<RestrictKernel<T, Dim, Full>>,
          launch<ProlongKernel<T, Dim, Full>>};
}

}  // namespace

template <>
MultigridKernels multigrid_kernels<this_target>(int dimension, Precision precision) {
  return for_precision(precision, [&]<class T>(T) {
    return for_dimension(dimension, [&]<int Dim>(std::integral_constant<int, Dim>) {
      return MultigridKernels{block_kernels<T, Dim, true>(),  block_kernels<T, Dim, false>(),
                              launch<ResidualKernel<T, Dim>>, launch<FaceKernel<T, Dim>>,
                              launch<TransformKernel<T>>,     launch<CoarsenWeightsKernel<T, Dim>>};
    });
  });
}

}  // namespace squall
