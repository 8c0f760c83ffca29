// What a kernel is written with. A kernel is a struct with
//   using Job = ...;              its arguments, a plain struct that host code fills
//   static void run(const Job&, int item, Scratch&);
// and a base `KernelShape`. `launch<Kernel>` is then a `Launch<Job>` for the target in hand.
//
// Both targets provide the same names:
//   Lanes<T>       the numbers that one thread works on at once: a SIMD vector, or just T
//   Group<N>       the N GPU threads, or the one CPU thread, that share an item
//   Team<...>      a group that marches through a patch plane by plane (amr/kernels/team.hpp)
#pragma once

#include "amr/exec/portable.hpp"
#include "amr/exec/target.hpp"

namespace squall {

struct NoScratch {};

/// `Threads` GPU threads share an item and its `ScratchType`. The compiler leaves registers for
/// `Resident` blocks on each multiprocessor.
template <int Threads, class ScratchType = NoScratch, int Resident = 1>
struct KernelShape {
  static constexpr int threads = Threads;
  static constexpr int resident = Resident;
  using Scratch = ScratchType;
};

}  // namespace squall

#ifdef __CUDACC__
#include "amr/exec/kernel_gpu.cuh"
#include "amr/exec/lanes_gpu.cuh"
#else
#include "amr/exec/kernel_cpu.hpp"
#include "amr/exec/lanes_cpu.hpp"
#endif

namespace squall {

template <class V>
inline constexpr int lanes_in = sizeof(V) / sizeof(Scalar<V>);

/// Combines the lanes of every thread in a warp, in a fixed order.
template <class T, class Combine>
SQUALL_INLINE T across_lanes(Lanes<T> values, Combine combine) {
  T result = lane(values, 0);
  for (int i = 1; i < lane_count<T>; ++i) result = combine(result, lane(values, i));
  return across_warp(result, combine);
}

}  // namespace squall
