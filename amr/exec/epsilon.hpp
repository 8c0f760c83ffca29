#pragma once

#include <limits>

#include "amr/exec/target.hpp"

namespace squall {

/// The gap between 1 and the next number.
inline double epsilon_of(Precision precision) {
  return for_precision(precision,
                       []<class T>(T) -> double { return std::numeric_limits<T>::epsilon(); });
}

}  // namespace squall
