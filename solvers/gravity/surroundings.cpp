#include "solvers/gravity/surroundings.hpp"

#include <fmt/format.h>

#include <bit>

#include "amr/errors.hpp"
#include "solvers/sides.hpp"

namespace squall {

Surroundings Surroundings::of(const FlowCase& flow) {
  const Box& box = flow.box;
  Surroundings beyond{walled_sides(flow)};
  for (int side = 0; side < 2 * box.dimension; ++side) {
    if (is_partly_solid(flow.sides[side])) {
      throw SettingError("fluid.self_gravity",
                         fmt::format("a solid side mirrors gravity and an open one does not, but "
                                     "{} is solid only in part; make it all one or the other",
                                     side_names[side]));
    }
    if (!box.periodic[side / 2] && !beyond.is_mirror(side)) beyond.open |= 1 << side;
  }
  for (int axis = 0; axis < box.dimension && beyond.is_isolated(); ++axis) {
    if (beyond.is_open(2 * axis) || beyond.is_open(2 * axis + 1)) continue;
    throw SettingError(
        "fluid.self_gravity",
        fmt::format("{} is open, but the gas repeats for ever along {}, which {}, and the gravity "
                    "of such an endless slab or cylinder is not available; open a side of every "
                    "axis, or of none",
                    side_names[std::countr_zero(static_cast<unsigned>(beyond.open))], "xyz"[axis],
                    box.periodic[axis] ? "is periodic" : "lies between two solid sides"));
  }
  return beyond;
}

}  // namespace squall
