// Launches, groups and atomics on the CPU: OpenMP threads take an item each. Include kernel.hpp.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "amr/exec/lanes_cpu.hpp"
#include "amr/exec/target.hpp"

namespace squall {

inline constexpr Target this_target = Target::cpu;

inline namespace on_cpu {

template <int Threads>
struct Group {
  template <class F>
  static SQUALL_INLINE void each(int count, F f) {
    for (int i = 0; i < count; ++i) f(i);
  }
  /// Calls `f` with the first index of each run of `Width`.
  template <int Width, class F>
  static SQUALL_INLINE void each_run(int count, F f) {
    for (int i = 0; i < count; i += Width) f(i);
  }
  /// Calls `f(x, y, z)` over a box.
  template <class F>
  static SQUALL_INLINE void each(int nx, int ny, int nz, F f) {
    for (int z = 0; z < nz; ++z) {
      for (int y = 0; y < ny; ++y) {
        for (int x = 0; x < nx; ++x) f(x, y, z);
      }
    }
  }
  static SQUALL_INLINE void sync() {}
  /// Syncs, and tells whether any member says yes.
  static SQUALL_INLINE bool vote(bool mine) { return mine; }
};

template <class T, class Combine>
SQUALL_INLINE T across_warp(T value, Combine /*combine*/) {
  return value;
}
SQUALL_INLINE std::uint64_t largest_in_warp(std::uint64_t value) { return value; }
/// Keeps a GPU's compiler from holding loaded values in registers past this point.
SQUALL_INLINE void forget_loads() {}
SQUALL_INLINE bool leads_warp() { return true; }

template <class T>
SQUALL_INLINE void atomic_add(T* total, T value) {
  __atomic_fetch_add(total, value, __ATOMIC_RELAXED);
}
// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it.
SQUALL_INLINE void atomic_raise_flag(std::uint8_t* flag) {
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}
template <class T>
SQUALL_INLINE void atomic_or(T* bits, T value) {
  __atomic_fetch_or(bits, value, __ATOMIC_RELAXED);
}
template <class T>
SQUALL_INLINE void atomic_max(T* largest, T value) {
  T seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(largest, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
}

/// The tail ahead of every wave decays into subnormal numbers, which x86 handles in microcode.
class FlushSubnormals {
#ifdef __SSE2__
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | flush_results | flush_operands); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
  static constexpr unsigned flush_results = 0x8000;
  static constexpr unsigned flush_operands = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

/// Out of line, so that every item runs the same instructions however the loop is scheduled.
template <class Kernel>
SQUALL_RARE void run_items(const typename Kernel::Job& job, int first, int last) {
  [[maybe_unused]] const FlushSubnormals mode;
  thread_local const auto scratch = std::make_unique<typename Kernel::Scratch>();
  for (int item = first; item < last; ++item) Kernel::run(job, item, *scratch);
}

template <class Kernel>
void launch(const typename Kernel::Job& job, int items) {
  const int threads = omp_get_max_threads();
  // Waking the threads costs more than a few small items.
  if (threads == 1 || items < 2 || std::int64_t{items} * Kernel::threads < 1024) {
    return run_items<Kernel>(job, 0, items);
  }
  const int chunk = std::max(1, items / (32 * threads));
#pragma omp parallel for schedule(dynamic)
  for (int first = 0; first < items; first += chunk) {
    run_items<Kernel>(job, first, std::min(first + chunk, items));
  }
}

}  // namespace on_cpu
}  // namespace squall
