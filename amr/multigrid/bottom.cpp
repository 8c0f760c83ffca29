#include "amr/multigrid/bottom.hpp"

#include <fmt/format.h>

#include <numbers>

#include "amr/errors.hpp"
#include "amr/multigrid/level.hpp"
#include "amr/multigrid/weighted_inverse.hpp"

namespace squall {
namespace {

constexpr std::size_t most_cells_inverted = 1024;

/// An eigenvector of the second difference on a row of cells.
struct Mode {
  double angle;  ///< from cell to cell
  std::vector<double> values;
};

Mode mode_of(int number, int cells, bool is_periodic, bool lower_fixed, bool upper_fixed) {
  const double half_waves =
      is_periodic ? 2 * number : number + (lower_fixed ? 0.5 : 0) + (upper_fixed ? 0.5 : 0);
  Mode mode{std::numbers::pi * half_waves / cells, std::vector<double>(cells)};
  double square = 0;
  for (int cell = 0; cell < cells; ++cell) {
    const double phase = mode.angle * (is_periodic ? cell : cell + 0.5);
    // Hartley's basis is a real one for a periodic row.
    const double value = is_periodic ? std::cos(phase) + std::sin(phase)
                                     : (lower_fixed ? std::sin(phase) : std::cos(phase));
    mode.values[cell] = value;
    square += value * value;
  }
  for (double& value : mode.values) value /= std::sqrt(square);
  return mode;
}

}  // namespace

std::vector<std::uint64_t> join_over_ranks(Device& device, const Communicator& communicator,
                                           const void* data, std::size_t bytes) {
  const PhaseScope phase(device, Phase::waiting);
  std::vector<std::uint64_t> words((bytes + 7) / 8);
  device.download(words.data(), data, bytes);
  communicator.reduce(std::span(words), MPI_BOR);
  return words;
}

Bottom::Bottom(Device& device, const Communicator& communicator, const Box& box,
               Precision precision)
    : device_(device), communicator_(communicator), box_(box), precision_(precision) {
  for (int axis = 0; axis < box.dimension; ++axis) {
    const int limit = most_trees_along_axis * patch_edge << box.root_depth();
    if (box.cells[axis] <= limit) continue;
    throw SettingError("mesh.cells",
                       fmt::format("the Poisson solver takes at most {} cells along {} in a box "
                                   "this narrow; use fewer, and refine.levels",
                                   limit, "xyz"[axis]));
  }
}

void Bottom::resize(const Index& shape) {
  if (shape == shape_) return;
  shape_ = shape;
  bases_.clear();
  inverted_ = {};
  values_.reserve(size() * bytes_of(precision_) + std::size_t{2} * MultigridLevel::padding_bytes);
  values_.zero();
  spare_.reserve(size() * bytes_of(precision_));
}

void Bottom::clear() {
  if (communicator_.size() > 1) values_.zero();
}

CellField Bottom::values() const { return {values_.data() + MultigridLevel::padding_bytes, 0}; }

Buffer<std::byte> Bottom::upload(const std::vector<double>& numbers) const {
  Buffer<std::byte> buffer(device_);
  for_precision(precision_, [&]<class T>(T) {
    const std::vector<T> converted(numbers.begin(), numbers.end());
    buffer.assign(std::as_bytes(std::span(converted)));
  });
  return buffer;
}

const Bottom::Basis& Bottom::basis(const std::array<bool, 6>& is_fixed) {
  if (const auto known = bases_.find(is_fixed); known != bases_.end()) return known->second;
  std::vector<Buffer<std::byte>> matrices;
  std::vector<double> eigenvalues(size());
  std::size_t stride = 1;
  for (int axis = 0, side = 0; axis < box_.dimension; stride *= shape_[axis++], side += 2) {
    const int cells = shape_[axis];
    const std::size_t pitch = TransformJob::pitch(cells);
    const double spacing = (box_.upper[axis] - box_.lower[axis]) / length_ / cells;
    std::vector<double> forth(pitch * cells);
    std::vector<double> back(pitch * cells);
    std::vector<double> of_axis(cells);
    for (int number = 0; number < cells; ++number) {
      const Mode mode =
          mode_of(number, cells, box_.periodic[axis], is_fixed[side], is_fixed[side + 1]);
      for (int cell = 0; cell < cells; ++cell) {
        forth[cell * pitch + number] = back[number * pitch + cell] = mode.values[cell];
      }
      of_axis[number] = std::pow(2 * std::sin(mode.angle / 2) / spacing, 2);
    }
    for (std::size_t i = 0; i < size(); ++i) eigenvalues[i] += of_axis[i / stride % cells];
    matrices.push_back(upload(forth));
    matrices.push_back(upload(back));
  }
  return bases_.emplace(is_fixed, Basis{std::move(matrices), upload(eigenvalues)}).first->second;
}

const void* Bottom::inverse(const Equation& equation) {
  if (inverted_.first == equation.is_fixed && inverted_.second == *equation.weights)
    return inverse_.data();
  inverted_ = {equation.is_fixed, *equation.weights};
  const std::vector<double> rows =
      weighted_inverse(box_, shape_, *equation.weights, equation.is_fixed, length_);
  const std::size_t pitch = TransformJob::pitch(static_cast<int>(size()));
  std::vector<double> columns(pitch * size());
  for (std::size_t i = 0; i < rows.size(); ++i) columns[i % size() * pitch + i / size()] = rows[i];
  inverse_ = upload(columns);
  return inverse_.data();
}

void Bottom::solve(const Equation& equation, Launch<TransformJob> transform) {
  if (std::exchange(length_, equation.length) != equation.length) {
    bases_.clear();
    inverted_ = {};
  }
  void* from = values().first;
  void* to = spare_.data();
  const std::size_t bytes = size() * bytes_of(precision_);
  if (communicator_.size() > 1)
    device_.upload(from, join_over_ranks(device_, communicator_, from, bytes).data(), bytes);
  if (equation.weights != nullptr && equation.shift == 0 && size() <= most_cells_inverted) {
    const auto cells = static_cast<int>(size());
    transform({from, to, inverse(equation), cells, 1, nullptr, 0}, TransformJob::runs(cells));
    device_.copy(from, to, bytes);
    return;
  }
  // Each pass transforms the slowest axis and makes it the fastest.
  const Basis& known = basis(equation.is_fixed);
  for (const int way : {0, 1}) {
    for (int axis = box_.dimension - 1; axis >= 0; --axis) {
      const int cells = shape_[axis];
      const auto rows = static_cast<int>(size() / cells);
      const void* eigenvalues = way == 0 && axis == 0 ? known.eigenvalues.data() : nullptr;
      transform({from, to, known.matrices[2 * axis + way].data(), cells, rows, eigenvalues,
                 equation.shift},
                (rows + TransformJob::rows_per_item - 1) / TransformJob::rows_per_item *
                    TransformJob::runs(cells));
      std::swap(from, to);
    }
  }
}

}  // namespace squall
