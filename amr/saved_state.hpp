// A solver's state on its way to a checkpoint, and on its way back.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "amr/errors.hpp"
#include "amr/exec/target.hpp"
#include "amr/solution.hpp"

namespace squall {

/// A few named values, the same on every rank. Numbers are finite.
struct Notes {
  using Value = std::variant<std::int64_t, double, std::string, std::vector<double>>;

  std::map<std::string, Value> values;

  /// Throws `InputError` unless there is a `T` of that name.
  template <class T>
  [[nodiscard]] const T& get(const std::string& name) const {
    const auto found = values.find(name);
    if (found == values.end() || !std::holds_alternative<T>(found->second)) {
      throw InputError("the checkpoint lacks the entry " + name);
    }
    return std::get<T>(found->second);
  }
};

/// All that a solver needs to go on from its last whole step.
struct SolverState {
  Solution& solution;
  int variables;  ///< stored in each cell
  Precision precision;
  Notes notes;
};

/// A `SolverState` that was saved, by any number of ranks. Leaves are numbered in Morton order
/// over all ranks. Calls that are not const are collective, and throw `InputError`.
class SavedState {
 public:
  /// Gets whole leaves as [leaf][variable][cell], and the number of bytes that came before them.
  using Receiver = std::function<void(std::size_t offset, std::span<const std::byte> values)>;

  virtual ~SavedState() = default;

  [[nodiscard]] virtual const Notes& solver_notes() const = 0;
  /// Of the values of one leaf.
  [[nodiscard]] virtual std::size_t leaf_bytes() const = 0;

  /// This rank's part of an even split.
  virtual std::vector<Location> read_leaves() = 0;
  /// Reads the `count` leaves that follow those of the lower ranks, in pieces of bounded size.
  virtual void read_values(std::size_t count, const Receiver& receive) = 0;
};

}  // namespace squall
