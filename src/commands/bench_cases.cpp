#include "src/commands/bench_cases.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "io/problem/wording.hpp"
#include "src/run/simulation.hpp"

namespace squall {
namespace {

void add_meshes(const Method& method, std::vector<BenchCase>& cases) {
  for (const int dimension : {3, 2}) {
    for (const bool adaptive : {false, true}) {
      for (const auto precision : {Precision::double_precision, Precision::single_precision}) {
        cases.push_back({&method, dimension, adaptive, precision});
      }
    }
  }
}

void add_other_schemes(const Method& method, std::vector<BenchCase>& cases) {
  const BenchCase usual{&method};
  for (const auto& [reconstruction, limiter] :
       {std::pair{"plm", "mc"}, {"plm", "van-leer"}, {"plm", "minmod"}, {"ppm", ""}}) {
    for (const char* riemann : {"hllc", "hlle", "roe", "exact"}) {
      const BenchCase test{.method = &method,
                           .reconstruction = reconstruction,
                           .limiter = limiter,
                           .riemann = riemann};
      if (test.columns() != usual.columns()) cases.push_back(test);
    }
  }
}

void add_physics(const Method& method, std::vector<BenchCase>& cases) {
  for (const auto& [physics, setting] : {std::pair{"viscosity", "fluid.viscosity=1e-4"},
                                         {"scalar", "initial.scalars.dye=0.5 + 400*wave"},
                                         {"gravity", "fluid.gravity=[0, 0, -0.1]"}}) {
    cases.push_back({.method = &method, .physics = physics, .setting = setting});
  }
}

bool matches(const BenchCase& test, const std::string& only) {
  std::istringstream words(lower_case(only));
  for (std::string word; words >> word;) {
    const auto has_word = [&](const std::string& column) {
      return lower_case(column).starts_with(word);
    };
    if (std::ranges::none_of(test.columns(), has_word)) return false;
  }
  return true;
}

}  // namespace

BenchCase::Columns BenchCase::columns() const {
  return {std::string(method->name),
          reconstruction + (limiter.empty() ? "" : "/") + limiter,
          riemann,
          physics,
          std::to_string(dimension) + "D",
          mesh(),
          precision_name(precision)};
}

std::vector<BenchCase> bench_cases(const std::string& only) {
  std::vector<BenchCase> cases;
  for (const Method& method : methods()) add_meshes(method, cases);
  for (const Method& method : methods()) add_other_schemes(method, cases);
  add_physics(method_named("muscl-hancock"), cases);
  std::erase_if(cases, [&](const BenchCase& test) { return !matches(test, only); });
  if (cases.empty()) {
    throw InputError(
        "--only: no case matches " + in_quotes(only) +
        R"(; give words of one row, as in "ctu plm/minmod roe" or "2D adaptive single")");
  }
  return cases;
}

}  // namespace squall
