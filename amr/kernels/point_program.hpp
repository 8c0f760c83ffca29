#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/expression/expression.hpp"
#include "amr/expression/machine.hpp"

namespace squall {

/// Out of line, so that the kernels of a file share one copy of the machine.
static SQUALL_RARE void run_at_point(Code code, const Point& point, double time, double* outputs) {
  execute<1>(
      code, [&](int input, auto& lanes) { lanes[0] = input < time_input ? point[input] : time; },
      [&](int output, const auto& lanes) { outputs[output] = lanes[0]; });
}

/// The `Count` outputs of a program of position and time.
template <class T, int Count>
SQUALL_INLINE Vec<T, Count> state_at(const Code& code, const Point& point, double time) {
  std::array<double, Count> outputs{};
  run_at_point(code, point, time, outputs.data());
  return make_vec<Count>([&](int v) SQUALL_LAMBDA { return static_cast<T>(outputs[v]); });
}

}  // namespace squall
