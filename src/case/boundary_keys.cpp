#include <fmt/format.h>

#include <memory>
#include <utility>

#include "src/case/keys.hpp"

namespace squall {
namespace {

std::string axis_name(int axis) { return {"xyz"[axis]}; }
std::string side_name(int side) {
  return axis_name(side / 2) + (side % 2 == 0 ? "_lower" : "_upper");
}

Key inflow_value(const std::string& name, Kind kind, const Boundary& boundary, const Draft& draft) {
  const Default from_initial{"`initial." + name + "`",
                             [name, &boundary, &draft](const Setting&) -> std::optional<Setting> {
                               if (boundary.type != BoundaryType::inflow) return std::nullopt;
                               return *draft.initial.find(name);
                             }};
  return {name, std::move(kind), from_initial,
          "Of an inflow, on the side itself and at the current time.",
          [&boundary](const Setting& setting) {
            if (boundary.type == BoundaryType::inflow) return;
            setting.refuse(R"(only an inflow takes this; remove it, or set type = "inflow")");
          }};
}

Kind boundary_kind(Boundary& boundary, Draft& draft) {
  FlowState& state = boundary.state;
  Kind kind = table_of({
      {"type",
       Draft::choice(boundary.type, {{"periodic", BoundaryType::periodic},
                                     {"outflow", BoundaryType::outflow},
                                     {"slip", BoundaryType::slip},
                                     {"inflow", BoundaryType::inflow}}),
       required(),
       "`outflow` continues the nearest cells' state, `slip` is a reflecting wall, and `inflow` "
       "holds a given state. Both sides of an axis are periodic, or neither."},
      inflow_value("density", draft.field(state.density), boundary, draft),
      inflow_value("velocity", draft.vector_field(state.velocity), boundary, draft),
      inflow_value("pressure", draft.field(state.pressure), boundary, draft),
  });
  kind.description = "boundary";
  kind.shorthand = "type";
  return kind;
}

/// A key that sets `count` sides, starting with `first`.
Key sides_key(const std::string& name, int first, int count, const std::string& about,
              Draft& draft) {
  const auto boundary = std::make_shared<Boundary>();
  Key key{name, boundary_kind(*boundary, draft), absent(), about};
  key.kind.lists_members = name == "all";
  key.then = [&draft, boundary, first, count](const Setting& setting) {
    const int used_sides = 2 * draft.dimension();
    if (first >= used_sides) {
      setting.refuse(
          fmt::format("a {}D mesh has no such side; remove this key", draft.dimension()));
    }
    boundary->key = setting.key;
    for (int side = first; side < std::min(first + count, used_sides); ++side) {
      draft.problem.flow.boundaries[side] = *boundary;
    }
  };
  return key;
}

void finish_axis(const Setting& table, int axis, FlowCase& flow) {
  const int lower = 2 * axis;
  const int upper = lower + 1;
  for (const int side : {lower, upper}) {
    if (!flow.boundaries[side].key.empty()) continue;
    table.refuse(fmt::format(
        R"({} has no boundary, and there is no default; add one, such as all = "outflow")",
        side_name(side)));
  }
  const auto is_periodic = [&](int side) {
    return flow.boundaries[side].type == BoundaryType::periodic;
  };
  flow.box.periodic[axis] = is_periodic(lower);
  if (is_periodic(lower) == is_periodic(upper)) return;
  // The sides differ, so at least one has a key of its own.
  const int periodic = is_periodic(lower) ? lower : upper;
  const int other = lower + upper - periodic;
  const Setting* own = table.find(side_name(periodic));
  (own != nullptr ? own : table.find(side_name(other)))
      ->refuse(fmt::format("{} is periodic but {} is not; make both periodic, or neither",
                           side_name(periodic), side_name(other)));
}

}  // namespace

Key boundary_table(Draft& draft) {
  // More specific keys come later, and so overwrite the others.
  std::vector<Key> keys{
      sides_key("all", 0, 6, "Every side. The other boundaries take the same keys.", draft)};
  for (int axis = 0; axis < 3; ++axis) {
    keys.push_back(sides_key(axis_name(axis), 2 * axis, 2, "Both sides of that axis.", draft));
  }
  for (int side = 0; side < 6; ++side) {
    keys.push_back(sides_key(side_name(side), side, 1, "That side.", draft));
  }
  return {
      "boundary", table_of(std::move(keys)), all_defaults(),
      "Every side needs a boundary, and the most specific key wins. A boundary is a type, as in "
      "`all = \"outflow\"`, or a table, as in `x_lower = { type = \"inflow\", density = 2 }`.",
      [&](const Setting& table) {
        for (int axis = 0; axis < draft.dimension(); ++axis) {
          finish_axis(table, axis, draft.problem.flow);
        }
      }};
}

}  // namespace squall
