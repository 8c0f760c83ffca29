#include "amr/multigrid/weighted_inverse.hpp"

#include <numeric>
#include <utility>

#include "amr/multigrid/weights.hpp"

namespace squall {
namespace {

/// Gauss and Jordan's elimination. A positive definite matrix needs no pivoting.
void invert(std::vector<double>& matrix, std::size_t size) {
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    double* leading = &matrix[pivot * size];
    const double scale = 1 / std::exchange(leading[pivot], 1);
    for (std::size_t column = 0; column < size; ++column) leading[column] *= scale;
    for (std::size_t row = 0; row < size; ++row) {
      if (row == pivot) continue;
      double* other = &matrix[row * size];
      const double factor = std::exchange(other[pivot], 0);
      for (std::size_t column = 0; column < size && factor != 0; ++column)
        other[column] -= factor * leading[column];
    }
  }
}

}  // namespace

std::vector<double> weighted_inverse(const Box& box, const Index& shape,
                                     const std::vector<double>& weights,
                                     const std::array<bool, 6>& is_fixed, double length) {
  const std::size_t size = std::size_t{1} * shape[0] * shape[1] * shape[2];
  std::vector<double> matrix(size * size);
  double largest = 0;
  std::ptrdiff_t stride = 1;
  for (int axis = 0; axis < box.dimension; stride *= shape[axis++]) {
    const double coupling = std::pow(length * shape[axis] / (box.upper[axis] - box.lower[axis]), 2);
    largest = std::max(largest, coupling);
    for (std::size_t cell = 0; cell < size; ++cell) {
      const auto index = static_cast<int>(cell / stride % shape[axis]);
      for (const int face : {2 * axis, 2 * axis + 1}) {
        const double weight = coupling * weights[face * size + cell];
        const int beside = index + (face % 2 == 0 ? -1 : 1);
        double* diagonal = &matrix[cell * size + cell];
        if (box.periodic[axis] || (beside >= 0 && beside < shape[axis])) {
          *diagonal += weight;
          diagonal[((beside + shape[axis]) % shape[axis] - index) * stride] -= weight;
        } else if (is_fixed[face]) {
          *diagonal += 2 * weight;
        }
      }
    }
  }
  if (is_fixed == std::array<bool, 6>{}) {
    const double* masses = &weights[WeightBlocks::mass(box.dimension) * size];
    const double total = std::accumulate(masses, masses + size, 0.0);
    for (std::size_t i = 0; i < size * size; ++i)
      matrix[i] += largest * masses[i / size] * masses[i % size] / total;
  }
  invert(matrix, size);
  return matrix;
}

}  // namespace squall
