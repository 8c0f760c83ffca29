// The shock-capturing solvers: explicit finite volumes for a compressible gas.
#pragma once

#include "solvers/solver.hpp"

namespace squall {

Method muscl_hancock_method();
Method van_leer_method();
Method ctu_method();

}  // namespace squall
