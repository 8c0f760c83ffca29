// Sums and maxima that do not depend on the order of their terms. A sum is held exactly, as a
// fixed-point number wide enough for any double (Kulisch's long accumulator).
#pragma once

#include <cstdint>
#include <vector>

#include "amr/exec/buffer.hpp"
#include "amr/probe/tally_view.hpp"

namespace squall {

class Tally {
 public:
  struct Result {
    double sum;      ///< NaN if a term was not finite
    double maximum;  ///< NaN if a term was, or if there was none
  };

  explicit Tally(Device& device) : device_(device), words_(device) {}

  /// Clears the tally, for kernels to add to.
  TallyView start(int entries);
  /// Collective.
  std::vector<Result> finish(const Communicator& communicator) const;

 private:
  [[nodiscard]] std::size_t word_count() const;

  Device& device_;
  Buffer<std::uint64_t> words_;
  int entries_ = 0;
};

}  // namespace squall
