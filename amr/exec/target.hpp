// How host code gets at kernels. A file named *_kernels.cpp is compiled once for each target, and
// specialises a function template on `this_target` that returns its kernels as `Launch` pointers.
#pragma once

#include <type_traits>

namespace squall {

enum class Target { cpu, gpu };
enum class Precision { double_precision, single_precision };

/// Runs a kernel on `items` independent pieces of a job.
template <class Job>
using Launch = void (*)(const Job& job, int items);

/// Calls `choose` with a compile-time constant that names the target.
template <class Choose>
auto for_target([[maybe_unused]] bool is_gpu, Choose choose) {
#ifdef SQUALL_HAS_CUDA
  if (is_gpu) return choose(std::integral_constant<Target, Target::gpu>{});
#endif
  return choose(std::integral_constant<Target, Target::cpu>{});
}

/// Calls `choose` with a zero of the precision's type.
template <class Choose>
auto for_precision(Precision precision, Choose choose) {
  return precision == Precision::double_precision ? choose(0.0) : choose(0.0F);
}

/// Calls `choose` with the dimension as a compile-time constant.
template <class Choose>
auto for_dimension(int dimension, Choose choose) {
  if (dimension == 1) return choose(std::integral_constant<int, 1>{});
  if (dimension == 2) return choose(std::integral_constant<int, 2>{});
  return choose(std::integral_constant<int, 3>{});
}

constexpr int bytes_of(Precision precision) {
  return precision == Precision::double_precision ? 8 : 4;
}

}  // namespace squall
