#include <fmt/format.h>

#include <utility>

#include "solvers/solver.hpp"
#include "src/case/keys.hpp"

namespace squall {
namespace {

constexpr double default_share_of_limit = 0.9;

Key limiter_key(Draft& draft) {
  Scheme& scheme = draft.problem.flow.scheme;
  const Default with_plm{R"(`"mc"`)", [&scheme](const Setting&) -> std::optional<Setting> {
                           if (scheme.reconstruction != Reconstruction::plm) return std::nullopt;
                           return Setting{"mc"};
                         }};
  return {"limiter",
          Draft::choice(
              scheme.limiter,
              {{"mc", Limiter::mc}, {"van-leer", Limiter::van_leer}, {"minmod", Limiter::minmod}}),
          with_plm, "The slope limiter of `plm`, from the sharpest to the most diffusive.",
          [&draft, &scheme](const Setting& setting) {
            if (scheme.reconstruction == Reconstruction::plm) return;
            draft.report_unused(setting, "ppm has a limiter of its own");
          }};
}

Key cfl_key(Draft& draft) {
  Scheme& scheme = draft.problem.flow.scheme;
  const auto limit = [&draft, &scheme] {
    return method_named(scheme.method).cfl_limit(draft.dimension());
  };
  const Default below_limit{
      fmt::format("{} of the limit", default_share_of_limit),
      [limit](const Setting&) { return Setting{default_share_of_limit * limit()}; }};
  return {
      "cfl", draft.number(scheme.cfl, positive), below_limit,
      "Bounds dt (abs(velocity) + sound speed) / dx: its largest over the axes for `ctu`, and "
      "its sum for the others. The limit is 1, but 0.5 for `ctu` in 3D.",
      [&draft, &scheme, limit](const Setting& setting) {
        if (scheme.cfl <= limit()) return;
        setting.refuse(fmt::format("{} is unstable for {} in {}D; use at most {}, or leave it out",
                                   scheme.cfl, scheme.method, draft.dimension(), limit()));
      }};
}

}  // namespace

Key solver_table(Draft& draft) {
  Scheme& scheme = draft.problem.flow.scheme;
  std::vector<std::pair<std::string, std::string>> names;
  for (const Method& method : methods()) names.emplace_back(method.name, method.name);
  return {
      "solver",
      table_of({
          {"method", Draft::choice(scheme.method, names), preset({scheme.method}), "The scheme."},
          {"reconstruction",
           Draft::choice(scheme.reconstruction,
                         {{"plm", Reconstruction::plm}, {"ppm", Reconstruction::ppm}}),
           preset({"plm"}), "The profile within a cell: linear or parabolic."},
          limiter_key(draft),
          {"riemann",
           Draft::choice(scheme.riemann, {{"hllc", RiemannSolver::hllc},
                                          {"hlle", RiemannSolver::hlle},
                                          {"roe", RiemannSolver::roe},
                                          {"exact", RiemannSolver::exact}}),
           preset({"hllc"}), "The Riemann solver."},
          {"precision",
           Draft::choice(scheme.precision, {{"double", Precision::double_precision},
                                            {"single", Precision::single_precision}}),
           preset({"double"}), "Of the state, the arithmetic and the snapshots."},
          cfl_key(draft),
          {"subcycle", Draft::flag(scheme.subcycle), preset({scheme.subcycle}),
           "Whether coarser levels take longer steps. If not, all take the finest level's."},
      }),
      all_defaults(), "The numerical method."};
}

}  // namespace squall
