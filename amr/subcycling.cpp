#include "amr/subcycling.hpp"

#include <algorithm>
#include <bit>

namespace squall {
namespace {

MeshView view_at(const Grid& grid, const Schedule& schedule, double start, double dt, int tick) {
  const double tick_length = dt / schedule.ticks();
  MeshView mesh = grid.view(Pool::current, start + tick * tick_length);
  mesh.tick = tick;
  for (int level = 0; level <= grid.finest_level(); ++level) {
    const int length = schedule.step_length(level);
    const int steps = schedule.ticks() / length;
    const auto after = [&](int taken) {
      if (taken == 0) return grid.pool(Pool::current);
      return grid.pool((steps - taken) % 2 == 0 ? Pool::trial : Pool::spare);
    };
    const int taken = tick / length;
    const int turns = level > 0 ? schedule.step_length(level - 1) / length : 1;
    mesh.levels[level] = {
        after(taken),         after(taken + 1), static_cast<double>(tick % length) / length,
        length * tick_length, taken % turns,    turns};
  }
  return mesh;
}

}  // namespace

Schedule::Schedule(int finest_level, bool subcycle)
    : finest_level_(finest_level),
      depth_(subcycle ? std::countr_zero(unsigned{longest_step}) : 0) {}

int Schedule::step_length(int level) const {
  return 1 << std::clamp(finest_level_ - level, 0, depth_);
}

int Schedule::first_level_at(int tick) const {
  int level = 0;
  while (tick % step_length(level) != 0) ++level;
  return level;
}

std::vector<int> Schedule::steps() const {
  std::vector<int> counts;
  counts.reserve(level_capacity);
  for (int level = 0; level < level_capacity; ++level)
    counts.push_back(ticks() / step_length(level));
  return counts;
}

// A finer level needs only the start of a coarser step until that step is half done. So all levels
// that start together go in one launch, and the recursion of Berger and Colella becomes a loop.
void step_levels(Grid& grid, const Schedule& schedule, double time, double dt) {
  const PhaseScope phase(grid.device(), Phase::kernels);
  for (int tick = 0; tick < schedule.ticks(); ++tick) {
    const MeshView mesh = view_at(grid, schedule, time, dt, tick);
    grid.update(mesh, schedule.first_level_at(tick));
    grid.correct_fluxes(mesh, schedule.first_level_at(tick + 1));
  }
}

}  // namespace squall
