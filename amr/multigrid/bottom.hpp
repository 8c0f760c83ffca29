#pragma once

#include <array>
#include <map>

#include "amr/exec/buffer.hpp"
#include "amr/multigrid/jobs.hpp"

namespace squall {

/// Joins arrays on the devices, each number of which is 0 on all ranks but one. Collective.
std::vector<std::uint64_t> join_over_ranks(Device& device, const Communicator& communicator,
                                           const void* data, std::size_t bytes);

/// The coarsest grid: one array over the box, which every rank solves alike and exactly, in the
/// eigenvectors of the three axes. With weights, a small Poisson problem has its matrix inverted;
/// others ignore them.
class Bottom {
 public:
  /// Its matrices grow as the square of the cells along an axis.
  static constexpr int most_trees_along_axis = 4096;
  /// For `Hierarchy::build`: 8^3 cells.
  static constexpr double affordable_with_weights = 1.3e4;

  struct Equation {
    std::array<bool, 6> is_fixed;
    double shift;
    double length;
    const std::vector<double>* weights;  ///< or null
  };

  Bottom(Device& device, const Communicator& communicator, const Box& box, Precision precision);

  void resize(const Index& shape);
  /// Comes before this rank's blocks are restricted to `values`.
  void clear();
  /// The right side, and then the unknown.
  [[nodiscard]] CellField values() const;
  /// Collective. The mean of a singular problem's right side is ignored.
  void solve(const Equation& equation, Launch<TransformJob> transform);

 private:
  struct Basis {
    std::vector<Buffer<std::byte>> matrices;  ///< by axis: to the eigenvectors, and back
    Buffer<std::byte> eigenvalues;
  };

  [[nodiscard]] std::size_t size() const {
    return std::size_t{1} * shape_[0] * shape_[1] * shape_[2];
  }
  [[nodiscard]] Buffer<std::byte> upload(const std::vector<double>& numbers) const;
  const Basis& basis(const std::array<bool, 6>& is_fixed);
  const void* inverse(const Equation& equation);

  Device& device_;
  Communicator communicator_;
  Box box_;
  Precision precision_;
  Index shape_{};
  double length_ = 1;
  Buffer<std::byte> values_{device_};
  Buffer<std::byte> spare_{device_};
  std::map<std::array<bool, 6>, Basis> bases_;
  Buffer<std::byte> inverse_{device_};
  std::pair<std::array<bool, 6>, std::vector<double>> inverted_;  // the sides and the weights
};

}  // namespace squall
