// What `squall bench` times.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "solvers/solver.hpp"

namespace squall {

/// The scheme's parts are words of the problem file.
struct BenchCase {
  using Columns = std::array<std::string, 7>;

  const Method* method;
  int dimension = 3;
  bool adaptive = false;
  Precision precision = Precision::double_precision;
  std::string reconstruction = "plm";
  std::string limiter = "mc";  ///< empty for "ppm"
  std::string riemann = "hllc";
  std::string physics = "euler";
  std::string setting{};  ///< the override that switches `physics` on

  [[nodiscard]] const char* mesh() const { return adaptive ? "adaptive" : "uniform"; }
  /// Method, profile, Riemann solver, physics, dimension, mesh and precision.
  [[nodiscard]] Columns columns() const;
};

/// The cases in which each word of `only` starts a column. Throws `InputError` if there are none.
std::vector<BenchCase> bench_cases(const std::string& only);

}  // namespace squall
