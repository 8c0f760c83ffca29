#include "tests/support/analytic_solution.hpp"

#include <algorithm>

#include "amr/expression/program.hpp"

namespace squall::test {

AnalyticSolution::AnalyticSolution(const Box& box, const Rule& refines,
                                   const Communicator& communicator)
    : box_(box), communicator_(communicator) {
  std::vector<Family> families;
  const int depth = box.root_depth();
  const auto trees = [&](int axis) { return std::max(box.patches(axis, 0) >> depth, 1); };
  for (int n = 0; n < trees(0) * trees(1) * trees(2); ++n) {
    grow({-depth, {n % trees(0), n / trees(0) % trees(1), n / trees(0) / trees(1)}}, refines,
         families);
  }
  const int owners = communicator.size() - (communicator.size() > 2 ? 1 : 0);
  for (std::size_t n = 0; n < families.size(); ++n) {
    int owner = static_cast<int>(n * owners / families.size());
    if (owner > 0) owner += communicator.size() - owners;
    for (const Location& leaf : families[n]) {
      all_leaves_.push_back(leaf);
      if (owner == communicator.rank()) leaves_.push_back(leaf);
      counts_.resize(std::max<std::size_t>(counts_.size(), leaf.level + 1));
      ++counts_[leaf.level];
    }
  }
}

void AnalyticSolution::grow(const Location& patch, const Rule& refines,
                            std::vector<Family>& families) const {
  const auto is_leaf = [&](const Location& other) { return other.level >= 0 && !refines(other); };
  if (is_leaf(patch)) return families.push_back({patch});
  Family children;
  for (int n = 0; n < 1 << box_.dimension; ++n) children.push_back(patch.child(n));
  if (std::all_of(children.begin(), children.end(), is_leaf)) return families.push_back(children);
  for (const Location& child : children) grow(child, refines, families);
}

std::vector<double> AnalyticSolution::cell_values(const Expression& quantity,
                                                  const Location& leaf) const {
  const Program program({quantity});
  std::vector<double> values(box_.patch_cells());
  for (int n = 0; n < box_.patch_cells(); ++n) {
    values[n] = program.value_at(box_.center(leaf, {n % 16, n / 16 % 16, n / 256}), time_);
  }
  return values;
}

template <class Real>
void AnalyticSolution::fill(const std::vector<Expression>& quantities, std::size_t first,
                            std::span<Real> values) {
  largest_read_ = std::max(largest_read_, values.size_bytes());
  for (auto next = values.begin(); next != values.end(); ++first) {
    for (const Expression& quantity : quantities) {
      for (const double value : cell_values(quantity, leaves_.at(first))) *next++ = Real(value);
    }
  }
}

void AnalyticSolution::read(const std::vector<Expression>& quantities, std::size_t first,
                            std::span<double> values) {
  fill(quantities, first, values);
}

void AnalyticSolution::read(const std::vector<Expression>& quantities, std::size_t first,
                            std::span<float> values) {
  fill(quantities, first, values);
}

std::vector<double> AnalyticSolution::integrate(const std::vector<Expression>& quantities) {
  std::vector<double> sums(quantities.size());
  for (std::size_t n = 0; n < sums.size(); ++n) {
    for (const Location& leaf : all_leaves_) {
      for (const double value : cell_values(quantities[n], leaf)) {
        sums[n] += value * box_.cell_volume(leaf.level);
      }
    }
  }
  return sums;
}

std::vector<double> AnalyticSolution::sample(const std::vector<Expression>& quantities,
                                             std::span<const Point> points) {
  std::vector<double> values;
  for (const Point& point : points) {
    for (const Expression& quantity : quantities) values.push_back(quantity.evaluate(point, time_));
  }
  return values;
}

Box lopsided_box(int dimension, const Index& cells) {
  Box box{.dimension = dimension};
  for (int axis = 0; axis < dimension; ++axis) {
    box.cells[axis] = cells[axis];
    box.lower[axis] = Point{-1, 2, 0.5}[axis];
    box.upper[axis] = box.lower[axis] + cells[axis] * Point{0.1, 0.03, 0.25}[axis];
  }
  return box;
}

AnalyticSolution::Rule random_refinement(std::uint64_t seed, int levels) {
  return [=](const Location& patch) {
    std::uint64_t bits = scramble(seed + patch.level);
    for (const int index : patch.index) bits = scramble(bits + index + 1);
    return patch.level < levels && bits % 3 == 0;
  };
}

}  // namespace squall::test
