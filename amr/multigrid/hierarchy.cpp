#include "amr/multigrid/hierarchy.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <optional>

namespace squall {
namespace {

Box box_of_trees(const Box& box) {
  Box trees = box;
  for (int axis = 0; axis < box.dimension; ++axis) trees.cells[axis] >>= box.root_depth();
  return trees;
}

bool any_of(const Index& axes) { return axes != Index{}; }

}  // namespace

class Hierarchy::Builder {
 public:
  explicit Builder(Hierarchy& hierarchy)
      : hierarchy_(hierarchy),
        box_(hierarchy.grid_.box()),
        communicator_(hierarchy.grid_.communicator()),
        leaves_(&hierarchy.grid_.layout().neighborhood),
        shape_(box_.patch_shape()) {
    for (int axis = 0; axis < box_.dimension; ++axis) all_axes_[axis] = 1;
  }

  void build(double bottom_work) {
    hierarchy_.depth_ = 0;
    add_level(hierarchy_.grid_.layout().slots);
    take_census();
    bool merging_pays = true;
    while (true) {
      // Point smoothing leaves errors rough along the long axes, so those wait for the others.
      const Index thin = thin_axes();
      const bool can_merge = finest_ > 0;
      const Index axes = any_of(thin) ? thin : all_axes_;
      const bool can_halve = smallest_edge(axes) > (can_merge && !any_of(thin) ? 8 : 2);
      if (coarsest_ == finest_ &&
          (work_of(bottom_shape(axes)) <= bottom_work || !(can_merge || can_halve))) {
        return finish(axes);
      }
      if (can_halve && (any_of(thin) || !can_merge || !merging_pays)) {
        halve(axes);
        merging_pays = true;
      } else {
        const std::int64_t before = count_;
        merge();
        // Rings of coarser leaves cannot merge until the levels within them are gone.
        merging_pays = 2 * count_ <= before;
      }
    }
  }

 private:
  MultigridLevel& last() { return hierarchy_.levels_[hierarchy_.depth_ - 1]; }
  [[nodiscard]] int tree_level(const Location& leaf) const {
    return leaf.level + (merged_ ? 0 : box_.root_depth());
  }

  void add_level(std::span<const int> slots) {
    if (hierarchy_.depth_ > 0) last().upload();
    if (hierarchy_.depth_++ == std::ssize(hierarchy_.levels_)) {
      hierarchy_.levels_.emplace_back(hierarchy_.grid_.device(),
                                      hierarchy_.grid_.storage().precision);
    }
    last().connect(*leaves_, slots, merged_ ? box_.root_depth() : 0, shape_);
  }

  void add_coarse_level(const Migration* arrival) {
    std::vector<int> slots(leaves_->own_count());
    std::iota(slots.begin(), slots.end(), 0);
    add_level(slots);
    last().make_arrays(arrival);
  }

  void take_census() {
    std::array bounds{INT_MIN, INT_MIN};
    for (const Location& leaf : leaves_->own_leaves()) {
      bounds = {std::max(bounds[0], -tree_level(leaf)), std::max(bounds[1], tree_level(leaf))};
    }
    communicator_.reduce(std::span<int>(bounds), MPI_MAX);
    coarsest_ = -bounds[0];
    finest_ = bounds[1];
    count_ = communicator_.sum(std::int64_t{leaves_->own_count()});
  }

  [[nodiscard]] Index thin_axes() const {
    const auto spacing = [&](int axis) { return box_.spacing(axis, 0) / shape_[axis]; };
    double thinnest = HUGE_VAL;
    for (int axis = 0; axis < box_.dimension; ++axis) thinnest = std::min(thinnest, spacing(axis));
    Index axes{};
    for (int axis = 0; axis < box_.dimension; ++axis)
      axes[axis] = spacing(axis) < 1.42 * thinnest ? 1 : 0;
    return axes == all_axes_ ? Index{} : axes;
  }

  [[nodiscard]] int smallest_edge(const Index& axes) const {
    int edge = patch_edge;
    for (int axis = 0; axis < 3; ++axis)
      edge = axes[axis] != 0 ? std::min(edge, shape_[axis]) : edge;
    return edge;
  }

  [[nodiscard]] Index bottom_shape(const Index& halved) const {
    Index cells{};
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis] = hierarchy_.trees_.patches(axis, finest_) * (shape_[axis] >> halved[axis]);
    }
    return cells;
  }

  static double work_of(const Index& cells) {
    return 1.0 * cells[0] * cells[1] * cells[2] * (1.0 * cells[0] + cells[1] + cells[2]);
  }

  void halve(const Index& axes) {
    for (int leaf = 0; leaf < leaves_->own_count(); ++leaf) {
      Block& block = last().block_of_leaf(leaf);
      block.parent = leaf;
      block.halved = axes;
    }
    for (int axis = 0; axis < 3; ++axis) shape_[axis] >>= axes[axis];
    add_coarse_level(nullptr);
  }

  void merge() {
    std::vector<Location> fine(leaves_->own_leaves().begin(), leaves_->own_leaves().end());
    std::vector<int> wanted;
    wanted.reserve(fine.size());
    for (Location& leaf : fine) {
      leaf.level = tree_level(leaf);
      wanted.push_back(std::max(leaf.level - 1, 0));
    }
    if (!hierarchy_.forest_) hierarchy_.forest_ = Forest::create(hierarchy_.trees_, communicator_);
    Forest& forest = *hierarchy_.forest_;
    if (!merged_) forest.assign(fine);
    forest.adapt(wanted);
    const std::vector<Location> parents = forest.leaves();
    forest.partition(std::vector<int>(finest_ + 1, 1));
    std::vector<Location> coarse = forest.leaves();
    const Migration migration(communicator_, static_cast<int>(parents.size()),
                              static_cast<int>(coarse.size()));
    link_to_parents(fine, parents, migration, static_cast<int>(coarse.size()));
    leaves_ = &merged_.emplace(hierarchy_.trees_, std::move(coarse), forest.ghosts());
    add_coarse_level(&migration);
    take_census();
  }

  void link_to_parents(const std::vector<Location>& fine, const std::vector<Location>& parents,
                       const Migration& migration, int spare_slot) {
    int leaf = 0;
    for (std::size_t parent = 0; parent < parents.size(); ++parent) {
      const int slot =
          migration.new_numbers[parent] >= 0 ? migration.new_numbers[parent] : spare_slot++;
      const bool has_merged = parents[parent].level < fine[leaf].level;
      for (int child = 0; child < (has_merged ? 1 << box_.dimension : 1); ++child, ++leaf) {
        Block& block = last().block_of_leaf(leaf);
        block.parent = slot;
        if (!has_merged) continue;
        block.halved = all_axes_;
        for (int axis = 0; axis < 3; ++axis)
          block.corner[axis] = (child >> axis & 1) * shape_[axis] / 2;
      }
    }
  }

  void finish(const Index& axes) {
    hierarchy_.bottom_shape_ = bottom_shape(axes);
    for (int leaf = 0; leaf < leaves_->own_count(); ++leaf) {
      Block& block = last().block_of_leaf(leaf);
      block.halved = axes;
      for (int axis = 0; axis < 3; ++axis) {
        block.corner[axis] = leaves_->location(leaf).index[axis] * (shape_[axis] >> axes[axis]);
      }
    }
    last().upload();
  }

  Hierarchy& hierarchy_;
  const Box& box_;
  const Communicator& communicator_;
  const Neighborhood* leaves_;
  std::optional<Neighborhood> merged_;
  Index shape_;
  Index all_axes_{};
  int coarsest_ = 0;  // these two count from the trees
  int finest_ = 0;
  std::int64_t count_ = 0;
};

Hierarchy::Hierarchy(const Grid& grid) : grid_(grid), trees_(box_of_trees(grid.box())) {}

void Hierarchy::build(double bottom_work) { Builder(*this).build(bottom_work); }

}  // namespace squall
