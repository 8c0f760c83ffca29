#include "src/case/keys.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "io/problem/tokens.hpp"
#include "solvers/solver.hpp"

namespace squall {
namespace {

void define_constants(const Setting& table, Draft& draft) {
  if (!table.is<Setting::Table>()) table.refuse_type("a table of names and their values");
  if (table.children.size() > max_constants) {
    table.refuse(fmt::format("more than the limit of {}; merge some", max_constants));
  }
  for (const Setting& constant : table.children) {
    if (!is_identifier(constant.name)) {
      constant.refuse(
          "expressions cannot use this name; start with a letter, then letters, digits and _");
    }
    draft.check_new_name(constant);
    draft.scope.define(constant);
  }
}

Key constants_table(Draft& draft) {
  return {
      "constants",
      {"table", [&](const Setting& table) { define_constants(table, draft); }},
      absent(),
      "Names of your own, each a number or an expression, such as `mach = 3` or "
      "`phase = \"2*pi*(x - t)\"`. They may use each other in any order. One that uses position "
      "or time can be used only in fields and integrals."};
}

Key fluid_table(Draft& draft) {
  double& gamma = draft.problem.flow.gamma;
  Kind named_number = draft.number(gamma, {.above = 1});
  // Defined before it is read, so that a cycle through the constants is reported as one.
  named_number.read = [&draft, read = named_number.read](const Setting& setting) {
    draft.scope.define(setting);
    read(setting);
  };
  return {"fluid",
          table_of({
              {"gamma", named_number, preset({gamma}),
               "The ratio of specific heats. Expressions know it as `gamma`."},
          }),
          all_defaults(),
          "An ideal gas whose gas constant is 1: temperature is pressure / density."};
}

Key solver_table(Draft& draft) {
  Scheme& scheme = draft.problem.flow.scheme;
  std::vector<std::pair<std::string, std::string>> names;
  for (const Method& method : methods()) names.emplace_back(method.name, method.name);
  return {
      "solver",
      table_of({
          {"method", Draft::choice(scheme.method, names), preset({scheme.method}), "The scheme."},
          {"reconstruction", Draft::word({"plm"}), preset({"plm"}),
           "The profile within a cell: piecewise linear."},
          {"riemann", Draft::word({"hllc"}), preset({"hllc"}), "The Riemann solver."},
          {"precision",
           Draft::choice(scheme.precision, {{"double", Precision::double_precision},
                                            {"single", Precision::single_precision}}),
           preset({"double"}), "Of the state, the arithmetic and the snapshots."},
          {"cfl", draft.number(scheme.cfl, {.above = 0, .at_most = 1}), preset({scheme.cfl}),
           "The time step, as a fraction of the largest that is stable."},
          {"subcycle", Draft::flag(scheme.subcycle), preset({scheme.subcycle}),
           "Whether coarser levels take longer steps. If not, all take the finest level's."},
      }),
      all_defaults(), "The numerical method."};
}

Key deposit_list(Draft& draft) {
  const auto deposit = std::make_shared<Deposit>();
  return {
      "deposit",
      tables_of({
          {"energy", draft.number(deposit->energy, {.above = 0}), required(),
           "The heat added, exactly. Per unit depth in 2D, and per unit area in 1D."},
          {"center", draft.point(deposit->center), required(), "Where it is added."},
          {"radius", draft.number(deposit->radius, {.at_least = 0}), preset({deposit->radius}),
           "The cells whose centres are this near share it; if there are none, the nearest do."},
      }),
      absent(), "Explosions: heat added to cells of the finest level.",
      [&draft, deposit](const Setting&) { draft.problem.flow.deposits.push_back(*deposit); }};
}

Key initial_table(Draft& draft) {
  FlowState& state = draft.problem.flow.initial;
  const Default at_rest{"at rest", [&](const Setting&) {
                          Setting zeros{Setting::List{}};
                          for (int axis = 0; axis < draft.dimension(); ++axis) zeros.add({0.0});
                          return zeros;
                        }};
  return {"initial",
          table_of({
              {"density", draft.field(state.density), required(), "Positive everywhere."},
              {"velocity", draft.vector_field(state.velocity), at_rest, "The gas's velocity."},
              {"pressure", draft.field(state.pressure), required(), "Positive everywhere."},
              deposit_list(draft),
          }),
          all_defaults(), "The state at t = 0, taken at cell centres.",
          [&](const Setting& table) { draft.initial = table; }};
}

}  // namespace

Default all_defaults() { return preset({Setting::Table{}}); }

Kind problem_keys(Draft& draft) {
  return table_of({constants_table(draft), fluid_table(draft), mesh_table(draft),
                   refine_table(draft), solver_table(draft), initial_table(draft),
                   boundary_table(draft), time_table(draft), output_table(draft)});
}

}  // namespace squall
