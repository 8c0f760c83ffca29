#include "solvers/projection/fluid_frame.hpp"

#include "solvers/sides.hpp"

namespace squall {
namespace {

/// Some value of `offset` plus the pressure over `density` at an outlet; 0 if there is none.
double outlet_level(const FlowCase& flow, double density, const Expression& offset) {
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    const Point middle = middle_of_side(flow.box, side);
    for (const Boundary& part : flow.sides[side]) {
      if (!holds_pressure(part)) continue;
      const double level = (part.state.pressure / density + offset).evaluate(middle, 0);
      if (std::isfinite(level)) return level;
    }
  }
  return 0;
}

}  // namespace

FluidFrame::FluidFrame(const FlowCase& flow)
    : flow_(flow),
      variables_{flow.box.dimension, flow.fluid.smagorinsky > 0,
                 static_cast<int>(flow.scalar_names.size())} {
  const Box& box = flow.box;
  for (int axis = 0; axis < box.dimension; ++axis) {
    force_[axis] = flow.fluid.gravity[axis] + flow.source.momentum[axis] / density();
    if (box.periodic[axis] || force_[axis].constant().value_or(0) == 0) continue;
    background_ = background_ + force_[axis] * (Expression::coordinate(axis) -
                                                0.5 * (box.lower[axis] + box.upper[axis]));
    force_[axis] = 0;
  }
  background_ = background_ + outlet_level(flow, density(), -background_);
}

Point FluidFrame::aspect() const {
  Point aspect{};
  for (int axis = 0; axis < flow_.box.dimension; ++axis)
    aspect[axis] = length() / flow_.box.spacing(axis, 0);
  return aspect;
}

FlowState FluidFrame::state(int pressure) const {
  FlowState state{density(), {}, density() * (Expression::stored(pressure) + background_)};
  for (int axis = 0; axis < flow_.box.dimension; ++axis)
    state.velocity[axis] = Expression::stored(axis);
  for (int number = 0; number < variables_.scalars; ++number)
    state.scalars.push_back(Expression::stored(variables_.scalar(number)));
  return state;
}

std::vector<Expression> FluidFrame::initial_variables() const {
  std::vector<Expression> values(flow_.initial.velocity.begin(),
                                 flow_.initial.velocity.begin() + flow_.box.dimension);
  values.resize(variables_.scalar(0));
  values.insert(values.end(), flow_.initial.scalars.begin(), flow_.initial.scalars.end());
  return values;
}

}  // namespace squall
