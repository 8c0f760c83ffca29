#pragma once

#include "amr/exec/kernel.hpp"
#include "amr/expression/expression.hpp"
#include "amr/expression/machine.hpp"
#include "amr/kernels/access.hpp"

namespace squall {

/// Out of line, so that the kernels of a file share one copy of the machine.
template <class T>
SQUALL_RARE void run_at_point(Code code, const Point& point, double time, CellRef<const T> stored,
                              double* outputs) {
  execute<1>(
      code,
      [&](int input, auto& lanes) {
        lanes[0] = input >= first_stored_input ? stored[input - first_stored_input]
                                               : (input == time_input ? time : point[input]);
      },
      [&](int output, const auto& lanes) { outputs[output] = lanes[0]; });
}

/// Where formulas are taken for a cell of a patch or of its halo: beyond a periodic side at the
/// cell's image, and beyond any other at the nearest centre inside.
SQUALL_INLINE double center_within(const Box& box, const Location& patch, int axis, int cell) {
  const int cells = box.patches(axis, patch.level) * patch_edge;
  int index = patch.index[axis] * patch_edge + cell;
  if (index < 0) index = box.periodic[axis] ? index + cells : 0;
  if (index >= cells) index = box.periodic[axis] ? index - cells : cells - 1;
  return box.coordinate(axis, patch.level, index + 0.5);
}

/// Runs a program on `Length` cells along x, from `cell` on. `stored(variable, lanes)` fills in a
/// stored variable.
template <int Length, class Stored, class Write>
SQUALL_INLINE void run_on_row(const Code& code, const Box& box, const Location& patch,
                              const Index& cell, double time, Stored stored, Write write) {
  const auto read = [&](int input, auto& lanes) SQUALL_LAMBDA {
    if (input >= first_stored_input) {
      stored(input - first_stored_input, lanes);
    } else if (input == 0) {
      for (int i = 0; i < Length; ++i) lanes[i] = center_within(box, patch, 0, cell[0] + i);
    } else {
      const double value = input == time_input
                               ? time
                               : center_within(box, patch, input, input == 1 ? cell[1] : cell[2]);
      for (double& entry : lanes) entry = value;
    }
  };
  execute<Length>(code, read, write);
}

}  // namespace squall
