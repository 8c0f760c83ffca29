#include "solvers/godunov/kernels/muscl.hpp"

namespace squall {

template <>
SweepLaunch hancock_kernel<this_target>(const KernelChoice& choice) {
  return muscl_launch<Predictor::hancock>(choice);
}

}  // namespace squall
