#pragma once

#include <functional>
#include <vector>

#include "amr/solution.hpp"

namespace squall::test {

/// A solution that stores nothing, so its quantities are formulas of position and time. The leaves
/// are shared out over the ranks, except that the second of three or more gets none.
class AnalyticSolution final : public Solution {
 public:
  using Rule = std::function<bool(const Location&)>;

  AnalyticSolution(const Box& box, const Rule& refines, const Communicator& communicator);

  void set_time(double time) { time_ = time; }
  [[nodiscard]] const std::vector<Location>& all_leaves() const { return all_leaves_; }
  /// The most bytes that one call of `read` has asked for.
  [[nodiscard]] std::size_t largest_read() const { return largest_read_; }

  [[nodiscard]] const Communicator& communicator() const override { return communicator_; }
  [[nodiscard]] const Box& box() const override { return box_; }
  [[nodiscard]] double time() const override { return time_; }
  [[nodiscard]] std::span<const Location> leaves() const override { return leaves_; }
  [[nodiscard]] std::span<const std::int64_t> leaves_per_level() const override { return counts_; }

  void read(const std::vector<Expression>& quantities, std::size_t first,
            std::span<double> values) override;
  void read(const std::vector<Expression>& quantities, std::size_t first,
            std::span<float> values) override;
  std::vector<double> integrate(const std::vector<Expression>& quantities) override;
  std::vector<double> sample(const std::vector<Expression>& quantities,
                             std::span<const Point> points) override;
  std::uint64_t checksum() override { return bits_of(time_); }

 private:
  using Family = std::vector<Location>;

  void grow(const Location& patch, const Rule& refines, std::vector<Family>& families) const;
  [[nodiscard]] std::vector<double> cell_values(const Expression& quantity,
                                                const Location& leaf) const;
  template <class Real>
  void fill(const std::vector<Expression>& quantities, std::size_t first, std::span<Real> values);

  Box box_;
  Communicator communicator_;
  double time_ = 0;
  std::vector<Location> all_leaves_;
  std::vector<Location> leaves_;
  std::vector<std::int64_t> counts_;
  std::size_t largest_read_ = 0;
};

/// From (-1, 2, 0.5), with cells of a different size along each axis.
Box lopsided_box(int dimension, const Index& cells);

/// Refines about a third of the patches below level `levels`.
AnalyticSolution::Rule random_refinement(std::uint64_t seed, int levels);

}  // namespace squall::test
