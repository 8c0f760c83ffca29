#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/forces/body_loads.hpp"
#include "src/forces/stream.hpp"

namespace squall {

/// A body's loads over the settled part of a run.
struct BodyReport {
  std::string name;
  double from;
  double to;
  Point force;
  Point moment;
  /// "cd", "cl", "cm", "strouhal" and so on; none without a stream.
  NamedValues coefficients;
  Stream stream;
  double area;
  double length;
  Point center;
};

/// From the text of the history, and so the same after a resume. With `is_steady`, from its last
/// row. Only the root gets any. Collective.
std::vector<BodyReport> report_bodies(const Problem& problem, BodyLoads& loads,
                                      std::string_view history, bool is_steady);

/// "ball: cd 1.09, cl 0.00, cm 0.00 (at t = 20)"
std::string describe(const BodyReport& report);

}  // namespace squall
