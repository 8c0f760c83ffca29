#pragma once

#include <optional>
#include <string>

#include "amr/expression/device_program.hpp"
#include "amr/grid.hpp"
#include "amr/probe/probe_kernels.hpp"
#include "amr/probe/tally.hpp"
#include "amr/solution.hpp"

namespace squall {

/// Evaluates expressions on one of a grid's states.
class Probe final : public Solution {
 public:
  /// With `cut_mesh`, which outlives it, cells count by their fluid, and solid ones not at all.
  explicit Probe(Grid& grid, CutMesh* cut_mesh = nullptr);

  void show(Pool pool, double time) {
    pool_ = pool;
    time_ = time;
  }
  [[nodiscard]] MeshView view() const { return grid_.view(pool_, time_); }

  [[nodiscard]] const Communicator& communicator() const override { return grid_.communicator(); }
  [[nodiscard]] const Box& box() const override { return grid_.box(); }
  [[nodiscard]] double time() const override { return time_; }
  [[nodiscard]] std::span<const Location> leaves() const override {
    return grid_.layout().neighborhood.own_leaves();
  }
  [[nodiscard]] std::span<const std::int64_t> leaves_per_level() const override {
    return grid_.leaves_per_level();
  }
  [[nodiscard]] CutMesh* cut_mesh() const override { return cut_mesh_; }

  void read(const std::vector<Expression>& quantities, std::size_t first,
            std::span<double> values) override;
  void read(const std::vector<Expression>& quantities, std::size_t first,
            std::span<float> values) override;
  std::vector<double> integrate(const std::vector<Expression>& quantities) override;
  std::vector<double> sample(const std::vector<Expression>& quantities,
                             std::span<const Point> points) override;
  std::uint64_t checksum() override;

  /// The integral and the maximum of each quantity. Collective.
  std::vector<Tally::Result> reduce(const std::vector<Expression>& quantities);
  /// "x = 1, y = 2" for the first cell, in Morton order, where `condition` holds. Collective, slow.
  std::optional<std::string> find(const Expression& condition);
  /// Sets every stored variable, in solid cells too. The expressions read none.
  void assign(const std::vector<Expression>& variables);

 private:
  [[nodiscard]] CutView cut_view() const;
  EvaluateJob compile(const std::vector<Expression>& quantities);
  /// Evaluates `count` leaves from `first` in batches that fit in the scratch buffer, and calls
  /// `use(job, leaves done before, leaves in the batch)` after each.
  template <class T, class Use>
  void in_batches(const std::vector<Expression>& quantities, int first, int count, Use use);
  template <class T>
  void read_as(const std::vector<Expression>& quantities, std::size_t first, std::span<T> values);
  [[nodiscard]] std::optional<SamplePoint> locate(const Point& point) const;

  Grid& grid_;
  CutMesh* cut_mesh_;
  ProbeKernels kernels_;
  Pool pool_ = Pool::current;
  double time_ = 0;
  DeviceProgram program_;
  Buffer<std::byte> scratch_;
  Tally tally_;
};

}  // namespace squall
