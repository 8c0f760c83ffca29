#include "amr/regrid/regridder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "amr/errors.hpp"
#include "amr/regrid/remap.hpp"
#include "amr/subcycling.hpp"

namespace squall {

Regridder::Regridder(Grid& grid, bool subcycle)
    : grid_(grid), subcycle_(subcycle), demands_(grid.device()), transfers_(grid.device()) {
  // The forest of a mesh that is far too large would not fit either.
  const Index& cells = grid.box().cells;
  const double bytes_per_cell =
      grid.storage().pools() * grid.storage().cell_bytes() + grid.storage().work_bytes_per_cell +
      (grid.device().is_gpu() ? 0 : host_bytes_per_patch / grid.box().patch_cells());
  const double needed = bytes_per_cell * cells[0] * cells[1] * cells[2];
  const double capacity =
      grid.communicator().sum(static_cast<double>(grid.device().capacity_bytes()));
  if (needed > capacity) {
    throw OutOfMemory(fmt::format("the mesh needs {}, and there is {} of {} memory",
                                  describe_bytes(needed), describe_bytes(capacity),
                                  grid.device().is_gpu() ? "GPU" : "main"));
  }
  forest_ = Forest::create(grid.box(), grid.communicator());
  install_empty();
}

std::unique_ptr<const Layout> Regridder::make_layout(std::vector<Location> leaves,
                                                     std::vector<int> slots) {
  int finest = 0;
  for (const Location& leaf : leaves) finest = std::max(finest, leaf.level);
  return std::make_unique<Layout>(Neighborhood(grid_.box(), std::move(leaves), forest_->ghosts()),
                                  std::move(slots), grid_.storage().halo_depth,
                                  grid_.communicator().max(finest));
}

void Regridder::install_empty() {
  std::vector<Location> leaves = forest_->leaves();
  std::vector<int> slots(leaves.size());
  std::iota(slots.begin(), slots.end(), 0);
  auto layout = make_layout(std::move(leaves), std::move(slots));
  grid_.make_room(layout->neighborhood.own_count(), *layout);
  grid_.install(std::move(layout));
}

void Regridder::restore(SavedState& saved) {
  if (std::cmp_not_equal(saved.leaf_bytes(),
                         grid_.box().patch_cells() * grid_.storage().cell_bytes())) {
    throw InputError("the checkpoint holds other variables than this solver stores");
  }
  const std::vector<Location> leaves = saved.read_leaves();
  int finest = 0;
  for (const Location& leaf : leaves) finest = std::max(finest, leaf.level);
  forest_->assign(leaves);
  forest_->partition(Schedule(grid_.communicator().max(finest), subcycle_).steps());
  // This gives out the slots in the order of the leaves.
  install_empty();
  saved.read_values(grid_.patch_count(), [&](std::size_t offset, std::span<const std::byte> bytes) {
    grid_.device().upload(grid_.pool(Pool::current) + offset, bytes.data(), bytes.size());
  });
}

std::vector<int> Regridder::wanted_levels(const LevelChoice& choice, double time, double horizon) {
  const MeshView mesh = grid_.view(Pool::current, time);
  const int count = grid_.patch_count();
  grid_.fill_halos(mesh);
  demands_.reserve(count);
  demands_.zero();
  grid_.model().tag(mesh, horizon, demands_.data(), count);

  const std::vector<Demand> by_patch = demands_.to_host(count);
  std::vector<Demand> demands(count);
  for (int leaf = 0; leaf < count; ++leaf)
    demands[leaf] = by_patch[grid_.layout().patch_of_leaf[leaf]];
  const std::vector<Demand> of_ghosts = forest_->share(demands);
  demands.insert(demands.end(), of_ghosts.begin(), of_ghosts.end());
  return choice.choose(grid_.layout().neighborhood, demands, time, horizon);
}

std::optional<std::vector<Location>> Regridder::adapt(const std::vector<int>& wanted) {
  const std::span<const Location> leaves = grid_.layout().neighborhood.own_leaves();
  const bool content =
      std::equal(wanted.begin(), wanted.end(), leaves.begin(),
                 [](int level, const Location& leaf) { return level == leaf.level; });
  // One reduction tells whether any rank wants a change, and the finest level after it.
  std::array<int, 2> news{content ? 0 : 1,
                          wanted.empty() ? 0 : *std::max_element(wanted.begin(), wanted.end())};
  grid_.communicator().reduce(std::span<int>(news), MPI_MAX);
  if (news[0] == 0) return std::nullopt;
  forest_->adapt(wanted);
  std::vector<Location> adapted = forest_->leaves();
  forest_->partition(Schedule(news[1], subcycle_).steps());
  return adapted;
}

bool Regridder::deepen(const LevelChoice& choice, double horizon) {
  std::vector<int> wanted = wanted_levels(choice, 0, horizon);
  const std::span<const Location> leaves = grid_.layout().neighborhood.own_leaves();
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    wanted[leaf] = std::max(wanted[leaf], leaves[leaf].level);
  }
  if (!adapt(wanted)) return false;
  install_empty();
  return true;
}

bool Regridder::regrid(const LevelChoice& choice, double time, double horizon) {
  const PhaseScope phase(grid_.device(), Phase::regridding);
  const auto adapted = adapt(wanted_levels(choice, time, horizon));
  if (!adapted) return false;
  std::vector<Location> leaves = forest_->leaves();
  const Remap remap(grid_, *adapted, static_cast<int>(leaves.size()));
  auto layout = make_layout(std::move(leaves), remap.final_slots());
  grid_.make_room(remap.slots_needed(), *layout);
  remap.apply(grid_, grid_.view(Pool::current, time), transfers_);
  grid_.install(std::move(layout));
  return true;
}

}  // namespace squall
