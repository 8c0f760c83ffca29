#include "amr/multigrid/level_weights.hpp"

#include <cstring>
#include <numeric>

#include "amr/multigrid/bottom.hpp"

namespace squall {

void LevelWeights::update(const Hierarchy& hierarchy, const WeightBlocks& finest,
                          Launch<WeightJob> coarsen) {
  if (std::exchange(edition_, grid_.edition()) == grid_.edition()) return;
  const PhaseScope phase(grid_.device(), Phase::regridding);
  const int fields = WeightBlocks::fields(grid_.box().dimension);
  levels_ = {finest};
  for (int level = 0; level < hierarchy.depth(); ++level) {
    const bool is_last = level + 1 == hierarchy.depth();
    const Index& shape = is_last ? hierarchy.bottom_shape() : hierarchy[level + 1].shape();
    const int cells = shape[0] * shape[1] * shape[2];
    const std::size_t slots = is_last ? 1 : hierarchy[level + 1].slot_count();
    if (level == std::ssize(arrays_))
      arrays_.push_back({Buffer<int>(grid_.device()), Buffer<std::byte>(grid_.device())});
    Arrays& arrays = arrays_[level];
    arrays.numbers.reserve(slots);
    arrays.data.reserve(slots * fields * cells * bytes_of(grid_.storage().precision));
    if (is_last) arrays.data.zero();
    levels_.push_back({arrays.numbers.data(), arrays.data.data()});

    const MultigridLevel& here = hierarchy[level];
    coarsen({here.blocks(), here.shape(), shape, level == 0, levels_[level], levels_.back()},
            here.block_count());
    if (is_last) {
      gather_bottom(levels_.back(), cells);
    } else {
      hierarchy[level + 1].gather({arrays.data.data(), fields * cells}, grid_.courier());
    }
  }
}

void LevelWeights::gather_bottom(const WeightBlocks& on_device, std::size_t cells) {
  const int dimension = grid_.box().dimension;
  for_precision(grid_.storage().precision, [&]<class T>(T) {
    std::vector<T> numbers(WeightBlocks::fields(dimension) * cells);
    const std::size_t bytes = numbers.size() * sizeof(T);
    std::memcpy(numbers.data(),
                join_over_ranks(grid_.device(), grid_.communicator(), on_device.data, bytes).data(),
                bytes);
    bottom_.assign(numbers.begin(), numbers.end());
  });
  const double* masses = &bottom_[WeightBlocks::mass(dimension) * cells];
  mass_ = std::accumulate(masses, masses + cells, 0.0) / static_cast<double>(cells);
}

}  // namespace squall
