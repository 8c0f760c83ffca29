// Puts what the kernels have reported into words. All calls are collective.
#pragma once

#include <string>

#include "amr/errors.hpp"
#include "amr/grid.hpp"
#include "solvers/godunov/gas_model.hpp"

namespace squall {

/// The sighting has a failure, seen at that time.
std::string describe_failure(const FlowCase& flow, const Grid& grid, const Sighting& sighting,
                             double time);

/// The sighting has a failure, seen before the first step.
SettingError initial_failure(const FlowCase& flow, const Grid& grid, const Sighting& sighting);

}  // namespace squall
