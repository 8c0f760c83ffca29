// Incompressible flow by a projection method.
#pragma once

#include "solvers/solver.hpp"

namespace squall {

Method projection_method();

}  // namespace squall
