// What `squall bench` times.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "solvers/solver.hpp"
#include "src/case/problem.hpp"

namespace squall {

/// The scheme's parts are words of the problem file, and empty where it has no such part.
struct BenchCase {
  using Columns = std::array<std::string, 7>;

  const Method* method;
  int dimension = 3;
  bool adaptive = false;
  Precision precision = Precision::double_precision;
  std::string reconstruction = "plm";
  std::string limiter = "mc";
  std::string riemann = "hllc";
  std::string physics = "euler";
  std::string setting{};  ///< the override that switches `physics` on

  [[nodiscard]] const char* mesh() const { return adaptive ? "adaptive" : "uniform"; }
  /// Method, profile, Riemann solver, physics, dimension, mesh and precision.
  [[nodiscard]] Columns columns() const;
  /// `size` is the edge of the uniform 3D mesh; at 256 the 3D cases of a gas are shipped problems.
  [[nodiscard]] Problem problem(int size, const Communicator& communicator) const;
};

/// The cases in which each word of `only` starts a column. Throws `InputError` if there are none.
std::vector<BenchCase> bench_cases(const std::string& only);

}  // namespace squall
