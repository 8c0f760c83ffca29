#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

namespace squall {

/// Starts MPI and shares each node's cores out among its ranks, unless OMP_NUM_THREADS is set.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
};

/// A view of an MPI communicator. All but the first four calls are collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle = MPI_COMM_WORLD);

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  template <class T>
  void reduce(std::span<T> values, MPI_Op operation) const {
    if (size_ == 1) return;
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type_of<T>(),
                  operation, handle_);
  }
  template <class T>
  [[nodiscard]] T sum(T value) const {
    return reduced(value, MPI_SUM);
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    return reduced(value, MPI_MIN);
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    return reduced(value, MPI_MAX);
  }
  [[nodiscard]] bool any(bool value) const { return max(static_cast<int>(value)) != 0; }

  /// The sum of `value` over the ranks below this one.
  [[nodiscard]] std::int64_t sum_below(std::int64_t value) const;

  void broadcast(std::string& text, int from = 0) const;

  /// The message of the lowest rank that has one: turns one rank's error into everyone's.
  [[nodiscard]] std::optional<std::string> first_message(std::optional<std::string> mine) const;

  struct Place {
    int rank;
    int size;
  };
  /// This rank's place among those that share its node's memory.
  [[nodiscard]] Place place_on_node() const;

 private:
  template <class T>
  T reduced(T value, MPI_Op operation) const {
    reduce(std::span(&value, 1), operation);
    return value;
  }

  template <class T>
  static MPI_Datatype type_of() {
    if constexpr (std::is_same_v<T, double>) {
      return MPI_DOUBLE;
    } else if constexpr (std::is_same_v<T, int>) {
      return MPI_INT;
    } else {
      static_assert(std::is_integral_v<T> && sizeof(T) == 8);
      return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
    }
  }

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace squall
