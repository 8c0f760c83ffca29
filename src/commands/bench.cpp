#include <fmt/format.h>
#include <omp.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "src/commands/commands.hpp"
#include "src/run/simulation.hpp"
#include "src/run/stopwatch.hpp"
#include "src/version.hpp"

namespace squall {
namespace {

struct Case {
  const Method* method;
  int dimension;
  bool adaptive;
  Precision precision;

  [[nodiscard]] const char* mesh() const { return adaptive ? "adaptive" : "uniform"; }
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const Method& method : methods()) {
    for (const int dimension : {3, 2}) {
      for (const bool adaptive : {false, true}) {
        for (const auto precision : {Precision::double_precision, Precision::single_precision}) {
          cases.push_back({&method, dimension, adaptive, precision});
        }
      }
    }
  }
  return cases;
}

/// `size` is the edge of the uniform 3D mesh; at 256 the 3D cases are the shipped problems.
Problem problem_for(const Case& test, int size, const Communicator& communicator) {
  const int edge = (test.dimension == 3 ? size : size * size / 16) / (test.adaptive ? 2 : 1);
  const auto per_axis = [&](const char* key, auto value) {
    return fmt::format("{}=[{}]", key, fmt::join(std::vector(test.dimension, value), ","));
  };
  std::vector<std::string> overrides{
      fmt::format("solver.method={}", test.method->name),
      fmt::format("solver.precision={}", precision_name(test.precision)),
      per_axis("mesh.cells", edge),
      per_axis("mesh.lower", -0.5),
      per_axis("mesh.upper", 0.5),
      per_axis("initial.velocity", test.adaptive ? "0" : "'wave/sqrt(3)'")};
  if (!test.adaptive && test.dimension == 2) {
    overrides.emplace_back("constants.wave=1e-3*cos(2*pi*(x + y))");
  }
  return load_problem(test.adaptive ? "blast" : "uniform", overrides, communicator);
}

/// The largest that keeps the device busy, steps many times a second and leaves room to refine.
Problem fitted_problem(const Case& test, const Device& device, const Communicator& communicator) {
  const bool is_large = device.is_gpu() || communicator.sum(omp_get_max_threads()) >= 32;
  const auto capacity = static_cast<double>(communicator.sum(device.capacity_bytes()));
  for (int size = is_large ? 256 : 128;; size /= 2) {
    Problem problem = problem_for(test, size, communicator);
    const double needed = test.method->bytes_needed(problem.flow, 4 * std::pow(size, 3));
    if (needed <= capacity || size == 32) return problem;
  }
}

/// Steps for about `seconds`, or to the problem's end.
nlohmann::ordered_json measure(const Case& test, Device& device, double seconds,
                               const Communicator& communicator) {
  const Problem problem = fitted_problem(test, device, communicator);
  const std::unique_ptr<Solver> solver = test.method->create(problem.flow, device, communicator);
  const double end = problem.time.end.value_or(std::numeric_limits<double>::infinity());
  // The first step loads kernels and touches memory.
  solver->advance(end);
  device.finish();
  const Progress before = solver->progress();
  const Stopwatch stopwatch;
  while (!solver->advance(end) && !communicator.any(stopwatch.seconds() >= seconds)) {
  }
  device.finish();
  const double elapsed = stopwatch.seconds();
  const Progress after = solver->progress();
  const std::int64_t updates = after.cell_updates - before.cell_updates;
  return {{"method", test.method->name},
          {"dimension", test.dimension},
          {"mesh", test.mesh()},
          {"precision", precision_name(test.precision)},
          {"cells", after.cells},
          {"steps", after.steps - before.steps},
          {"cell_updates", updates},
          {"step_seconds", elapsed},
          {"updates_per_second", static_cast<double>(updates) / elapsed}};
}

template <class... Columns>
void print_row(const Columns&... columns) {
  fmt::print("{:<18} {:<3} {:<9} {:<9} {:>10} {:>6} {:>10}\n", columns...);
  std::fflush(stdout);
}

}  // namespace

ExitStatus bench_command(const BenchOptions& options, const Communicator& communicator) {
  if (!(options.seconds > 0 && options.seconds <= 3600)) {
    throw InputError("--seconds: must be above 0 and at most 3600");
  }
  const std::unique_ptr<Device> device = Device::open(options.device, communicator);
  const bool prints_table = communicator.is_root() && !options.json;
  if (prints_table) {
    fmt::print("{}\n\n", describe_machine(*device, communicator));
    print_row("method", "", "mesh", "precision", "cells", "steps", "updates/s");
  }
  nlohmann::ordered_json report{{"version", version()},
                                {"device", device_kind(*device)},
                                {"device_name", device->name()},
                                {"ranks", communicator.size()},
                                {"threads", omp_get_max_threads()}};
  for (const Case& test : all_cases()) {
    const nlohmann::ordered_json result = measure(test, *device, options.seconds, communicator);
    report["results"].push_back(result);
    if (!prints_table) continue;
    print_row(test.method->name, fmt::format("{}D", test.dimension), test.mesh(),
              precision_name(test.precision), result["cells"].get<std::int64_t>(),
              result["steps"].get<std::int64_t>(),
              fmt::format("{:.2e}", result["updates_per_second"].get<double>()));
  }
  if (communicator.is_root() && options.json) fmt::print("{}\n", report.dump(2));
  return ExitStatus::done;
}

}  // namespace squall
