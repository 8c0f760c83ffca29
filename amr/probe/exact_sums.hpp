#pragma once

#include <span>
#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall {

struct SumTerm {
  int entry;
  double value;
};

/// A `Tally` of terms on the host: the same bits however they are spread over the ranks.
/// Collective.
std::vector<double> exact_sums(std::span<const SumTerm> terms, int entries,
                               const Communicator& communicator);

}  // namespace squall
