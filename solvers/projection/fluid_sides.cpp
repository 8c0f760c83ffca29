#include "solvers/projection/fluid_sides.hpp"

#include <algorithm>

#include "solvers/sides.hpp"

namespace squall {
namespace {

constexpr int value_count = std::tuple_size_v<FluidSide::Values>;

bool has_inflow(const FlowCase& flow) {
  return std::ranges::any_of(flow.sides, [](const Side& side) {
    return std::ranges::count(side, BoundaryType::inflow, &Boundary::type) > 0;
  });
}

/// A fluid without viscosity slips along any wall.
double kind_of(const FlowCase& flow, const Boundary& part) {
  const bool sticks = flow.fluid.viscosity > 0 || flow.fluid.smagorinsky > 0;
  // Without an inflow, it is pressures that are meant to let the flow in.
  if (part.type == BoundaryType::pressure && !has_inflow(flow)) return FluidSide::opening;
  if (holds_pressure(part)) return FluidSide::outlet;
  if (part.type == BoundaryType::inflow || (part.type == BoundaryType::wall && sticks))
    return FluidSide::moving;
  return FluidSide::slip;
}

/// `FluidSide::Values`, then the scalars.
std::vector<Expression> values_of(const FlowCase& flow, const FluidFrame& frame,
                                  const Boundary& part) {
  const double kind = kind_of(flow, part);
  std::vector<Expression> values(value_count);
  values.front() = kind;
  if (kind == FluidSide::moving || kind == FluidSide::outlet)
    std::ranges::copy(part.state.velocity, values.begin() + 1);
  if (kind >= FluidSide::outlet) values.back() = frame.stored_pressure(part.state.pressure);
  values.insert(values.end(), part.state.scalars.begin(), part.state.scalars.end());
  values.resize(value_count + flow.scalar_names.size());
  return values;
}

}  // namespace

FluidSides::FluidSides(const FlowCase& flow, const FluidFrame& frame, Device& device)
    : flow_(flow), have_inflow_(has_inflow(flow)) {
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    std::vector<Expression> values = merge_parts(
        flow.sides[side], [&](const Boundary& part) { return values_of(flow, frame, part); });
    std::vector<Code> codes;
    for (auto scalar = values.begin() + value_count; scalar != values.end(); ++scalar) {
      codes.push_back(programs_.emplace_back(device, std::vector{*scalar}).code());
    }
    scalar_codes_.emplace_back(device).assign(codes);
    values.resize(value_count);

    FluidSide& condition = conditions_[side];
    condition = {
        true, {}, programs_.emplace_back(device, values).code(), scalar_codes_.back().data()};
    for (int i = 0; i < value_count; ++i) {
      condition.constants[i] = values[i].constant().value_or(0);
      condition.is_constant = condition.is_constant && values[i].constant();
      vary_in_time_ = vary_in_time_ || values[i].uses_time();
    }
  }
}

template <class Holds>
Multigrid::Fixed FluidSides::where(Holds holds) const {
  Multigrid::Fixed fixed;
  for (int side = 0; side < 2 * flow_.box.dimension; ++side) {
    const Side& parts = flow_.sides[side];
    const auto in_part = [&](const Boundary& part) { return holds(side, kind_of(flow_, part)); };
    const auto count = std::ranges::count_if(parts, in_part);
    // Parts that agree make no mixed side, which would slow the multigrid.
    fixed[side] = count == 0 || count == std::ssize(parts)
                      ? Expression(count > 0 ? 1 : 0)
                      : merge_parts(parts, [&](const Boundary& part) {
                          return std::vector{Expression(in_part(part) ? 1 : 0)};
                        })[0];
  }
  return fixed;
}

Multigrid::Fixed FluidSides::fixed_pressure() const {
  return where([](int /*side*/, double kind) { return kind >= FluidSide::outlet; });
}

Multigrid::Fixed FluidSides::fixed_velocity(int component) const {
  return where([&](int side, double kind) {
    return kind == FluidSide::moving || (kind == FluidSide::slip && side / 2 == component);
  });
}

}  // namespace squall
