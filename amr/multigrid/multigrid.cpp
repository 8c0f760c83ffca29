#include "amr/multigrid/multigrid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "amr/errors.hpp"
#include "amr/exec/epsilon.hpp"

namespace squall {
namespace {

constexpr int most_cycles = 200;
/// A cycle that leaves more of the residual than this calls for conjugate gradients.
constexpr double slow_cycle = 0.3;

/// Flexible conjugate gradients, which need no symmetry of the cycle. They deal with what coarse
/// levels cannot show: a small outlet in a wall, or very long cells.
class ConjugateGradients {
 public:
  static constexpr int field_count = 5;

  ConjugateGradients(Cycle& cycle, FieldAlgebra& algebra, LinearSystem& system,
                     const std::array<CellField, field_count>& fields)
      : cycle_(cycle),
        algebra_(algebra),
        system_(system),
        start_(fields[0]),
        residual_(fields[1]),
        change_(fields[2]),
        direction_(fields[3]),
        image_(fields[4]),
        measured_(cycle.measure(system, false, residual_)) {}

  Residual iterate() {
    const CellField& x = system_.unknown;
    algebra_.copy(start_, x);
    cycle_.run(system_, measured_);
    cycle_.measure(system_, false, change_);
    // The cycle's correction, and what the operator makes of it.
    algebra_.combine(x, 1, x, -1, start_);
    algebra_.combine(change_, 1, residual_, -1, change_);
    const bool is_first = energy_ <= 0;
    const double kept = is_first ? 0 : -algebra_.dot(x, image_) / energy_;
    algebra_.combine(direction_, 1, x, kept, is_first ? x : direction_);
    algebra_.combine(image_, 1, change_, kept, is_first ? change_ : image_);
    energy_ = algebra_.dot(direction_, image_);
    const double length = energy_ > 0 ? algebra_.dot(direction_, residual_) / energy_ : 0;
    algebra_.combine(x, 1, start_, length, direction_);
    return measured_ = cycle_.measure(system_, false, residual_);
  }

 private:
  Cycle& cycle_;
  FieldAlgebra& algebra_;
  LinearSystem& system_;
  CellField start_;
  CellField residual_;
  CellField change_;
  CellField direction_;
  CellField image_;
  Residual measured_;
  double energy_ = 0;
};

}  // namespace

Multigrid::Multigrid(Grid& grid)
    : grid_(grid), cycle_(grid), algebra_(grid), right_(grid.device()) {
  for (int i = 0; i < ConjugateGradients::field_count; ++i) krylov_.emplace_back(grid.device());
}

// The right side, the smoother's second array, and the coarser levels.
double Multigrid::bytes_per_cell(Precision precision, bool awkward) {
  return (2.7 + (awkward ? ConjugateGradients::field_count : 0)) * bytes_of(precision);
}

int Multigrid::add_conditions(const Fixed& fixed) {
  conditions_.emplace_back(grid_, fixed);
  return static_cast<int>(conditions_.size()) - 1;
}

int Multigrid::add_weights(std::function<WeightBlocks()> find) {
  weights_.emplace_back(std::move(find), LevelWeights(grid_));
  return static_cast<int>(weights_.size()) - 1;
}

SideConditions& Multigrid::prepare(int conditions, double time) {
  cycle_.update(std::ranges::any_of(conditions_, &SideConditions::is_mixed), !weights_.empty());
  conditions_[conditions].update(cycle_.hierarchy(), time);
  return conditions_[conditions];
}

CellField Multigrid::right_side() { return algebra_.field_in(right_); }

Multigrid::Outcome Multigrid::solve(const Task& task) {
  LinearSystem system{task.unknown, right_side(), &prepare(task.conditions, task.time), task.shift,
                      task.length};
  if (task.weights >= 0) {
    auto& [find, weights] = weights_[task.weights];
    cycle_.update(weights, find());
    system.weights = &weights;
  }
  const PhaseScope phase(grid_.device(), Phase::multigrid);
  const double epsilon = epsilon_of(grid_.storage().precision);
  Residual residual = cycle_.measure(system, task.reduction > 0);
  const double goal = std::max(task.reduction * residual.largest_right,
                               std::max(task.gain, 4 * epsilon) * residual.largest);
  Outcome outcome{0, 0, {residual.largest}};
  std::optional<ConjugateGradients> accelerator;
  while (std::isfinite(residual.mean) && outcome.cycles < most_cycles) {
    const double before = residual.largest;
    if (accelerator) {
      residual = accelerator->iterate();
    } else {
      cycle_.run(system, residual);
      residual = cycle_.measure(system, false);
    }
    ++outcome.cycles;
    outcome.history.push_back(outcome.residual = residual.largest);
    if (!std::isfinite(residual.mean)) break;
    const bool is_slow = residual.largest > slow_cycle * before;
    // Rounding the exact answer leaves a residual of up to one such unit.
    const double round_off = epsilon * residual.largest_unknown * (is_slow ? 16 : 1);
    if (residual.largest <= goal || residual.times_spacing <= task.tolerance ||
        residual.over_diagonal <= round_off) {
      return outcome;
    }
    if (is_slow && outcome.cycles > 1 && !accelerator) {
      std::array<CellField, ConjugateGradients::field_count> fields;
      std::ranges::transform(krylov_, fields.begin(),
                             [&](Buffer<std::byte>& buffer) { return algebra_.field_in(buffer); });
      accelerator.emplace(cycle_, algebra_, system, fields);
    }
  }
  if (!std::isfinite(residual.mean)) {
    throw RunError(
        fmt::format("the multigrid solve for {} met a number that is not finite", task.name));
  }
  throw RunError(
      fmt::format("the multigrid solve for {} did not converge: {} cycles took the residual from "
                  "{:.2g} to {:.2g}; cells that are nearer to square would help",
                  task.name, outcome.cycles, outcome.history.front(), outcome.residual));
}

}  // namespace squall
