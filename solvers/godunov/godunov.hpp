// The shock-capturing solvers: explicit finite volumes for a compressible gas.
#pragma once

#include <memory>

#include "solvers/solver.hpp"

namespace squall {

double godunov_bytes(const FlowCase& flow, double cells);
std::unique_ptr<Solver> create_godunov(const FlowCase& flow, Device& device,
                                       const Communicator& communicator);

}  // namespace squall
