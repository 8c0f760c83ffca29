#include "solvers/godunov/sides.hpp"

#include <cmath>

#include "solvers/formulas.hpp"

namespace squall {
namespace {

/// Gas without viscosity slips along any wall.
BoundaryType type_of(const FlowCase& flow, const Boundary& boundary) {
  return boundary.type == BoundaryType::wall && flow.fluid.viscosity == 0 ? BoundaryType::slip
                                                                          : boundary.type;
}

bool has_values(const FlowCase& flow, int side) {
  const BoundaryType type = type_of(flow, flow.sides[side].front());
  const bool is_level = flow.fluid.gravity[side / 2].constant() == 0.0;
  const bool is_image = type == BoundaryType::periodic || type == BoundaryType::outflow ||
                        (type == BoundaryType::slip && is_level);
  return flow.sides[side].size() > 1 || !is_image;
}

/// The outputs that `SideCondition` describes but for gravity, then the scalars.
std::vector<Expression> values_of(const FlowCase& flow, const Units& units,
                                  const Boundary& boundary) {
  const bool is_total = boundary.type == BoundaryType::total;
  FlowState state = boundary.state;
  Expression temperature = is_total ? boundary.total_temperature : 0;
  if (is_total) state = {1, boundary.direction, boundary.total_pressure, state.scalars};
  // 0 stands for an adiabatic wall, so a temperature of 0 must become another that is refused.
  if (boundary.temperature) temperature = select(*boundary.temperature, *boundary.temperature, -1);

  std::vector<Expression> values = units.primitive(state, flow.box.dimension);
  values.insert(values.begin(), static_cast<double>(type_of(flow, boundary)));
  values.push_back(temperature * (1 / units.temperature()));
  state.scalars.resize(flow.scalar_names.size());
  values.insert(values.end(), state.scalars.begin(), state.scalars.end());
  return values;
}

std::vector<Expression> values_of(const FlowCase& flow, const Units& units, const Side& side) {
  return merge_parts(side, [&](const Boundary& part) { return values_of(flow, units, part); });
}

}  // namespace

Sides::Sides(const FlowCase& flow, const Units& units, Device& device) {
  const Symbols symbols = symbols_of(flow, units.from_stored(flow));
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    SideCondition& condition = conditions_[side];
    condition.has_values = has_values(flow, side);
    condition.type = type_of(flow, flow.sides[side].front());
    std::vector<Expression> values = values_of(flow, units, flow.sides[side]);
    const auto first_scalar = values.end() - std::ssize(flow.scalar_names);
    std::vector<Code> codes;
    for (auto scalar = first_scalar; scalar != values.end(); ++scalar) {
      codes.push_back(programs_.emplace_back(device, std::vector{*scalar}).code());
    }
    scalar_codes_.emplace_back(device).assign(codes);
    condition.scalars = scalar_codes_.back().data();
    values.erase(first_scalar, values.end());
    values.push_back(flow.fluid.gravity[side / 2].substitute(symbols) * (1 / units.temperature()));
    condition.code = programs_.emplace_back(device, values).code();
  }
}

bool sides_vary_in_time(const FlowCase& flow) {
  for (int side = 0; side < 2 * flow.box.dimension; ++side) {
    for (const Expression& value : values_of(flow, {}, flow.sides[side])) {
      if (value.uses_time()) return true;
    }
  }
  return false;
}

SideFault find_fault(const FlowCase& flow, int side, const Point& point, double time) {
  const auto at_point = [&](const Expression& value) { return value.evaluate(point, time); };
  const Boundary& part = part_at(flow.sides[side], point, time);
  std::vector<std::pair<std::string, Expression>> positive;
  if (part.temperature) positive.emplace_back("temperature", *part.temperature);
  if (part.type == BoundaryType::total) {
    if (!((side % 2 == 0 ? 1 : -1) * at_point(part.direction[side / 2]) > 0)) {
      return {part.key + ".direction", "the direction does not point into the domain"};
    }
    positive = {{"total_pressure", part.total_pressure},
                {"total_temperature", part.total_temperature}};
  } else if (!is_solid(part.type)) {
    positive = {{"density", part.state.density}, {"pressure", part.state.pressure}};
  }
  for (const auto& [name, value] : positive) {
    if (!(at_point(value) > 0 && std::isfinite(at_point(value))))
      return {part.key + "." + name, "the " + name + " is not a positive number"};
  }
  for (const Expression& component : part.state.velocity) {
    if (!std::isfinite(at_point(component)))
      return {part.key + ".velocity", "the velocity is not a finite number"};
  }
  if (part.state.scalars.empty()) return {part.key, "the state is not physical"};
  return {part.key + ".scalars", "a scalar that began within [0, 1] lies outside that range"};
}

}  // namespace squall
