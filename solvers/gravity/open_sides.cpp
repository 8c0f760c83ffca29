#include "solvers/gravity/open_sides.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace squall {
namespace {

using std::numbers::pi;
using Nodes = std::array<double, Panel::nodes_per_axis>;

Nodes chebyshev_nodes() {
  Nodes nodes{};
  for (int i = 0; i < Panel::nodes_per_axis; ++i)
    nodes[i] = 0.5 - 0.5 * std::cos(pi * (i + 0.5) / Panel::nodes_per_axis);
  return nodes;
}

Nodes lagrange_weights(const Nodes& nodes) {
  Nodes weights{};
  std::transform(nodes.begin(), nodes.end(), weights.begin(), [&](double node) {
    double product = 1;
    for (const double other : nodes) product *= other == node ? 1 : node - other;
    return 1 / product;
  });
  return weights;
}

bool touches(const Box& box, const Location& leaf, int side) {
  return leaf.index[side / 2] == (side % 2 == 0 ? 0 : box.patches(side / 2, leaf.level) - 1);
}

/// Every rank's faces, in the order of the ranks.
std::vector<LeafFace> gather(const std::vector<LeafFace>& mine, const Communicator& communicator) {
  constexpr int words = sizeof(LeafFace) / sizeof(int);
  const int count = static_cast<int>(mine.size()) * words;
  std::vector<int> counts(communicator.size());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, communicator.handle());
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<LeafFace> all((starts.back() + counts.back()) / words);
  MPI_Allgatherv(mine.data(), count, MPI_INT, all.data(), counts.data(), starts.data(), MPI_INT,
                 communicator.handle());
  return all;
}

}  // namespace

OpenSides::OpenSides(Grid& grid, const Surroundings& beyond)
    : grid_(grid),
      beyond_(beyond),
      kernels_(for_target(grid.device().is_gpu(),
                          [&](auto target) {
                            return open_side_kernels<target>(grid.box().dimension,
                                                             grid.storage().precision);
                          })),
      panels_(grid.device()),
      patches_(grid.device()),
      sums_(grid.device()) {}

void OpenSides::follow_mesh() {
  if (std::exchange(edition_, grid_.edition()) == grid_.edition()) return;
  const Box& box = grid_.box();
  std::vector<LeafFace> faces;
  std::vector<OpenPatch> patches;
  for (int number = 0; number < grid_.patch_count(); ++number) {
    const Location& leaf = grid_.layout().patches[number].location;
    OpenPatch patch{number, {-1, -1, -1, -1, -1, -1}};
    for (int side = 0; side < 2 * box.dimension; ++side) {
      if (!beyond_.is_open(side) || !touches(box, leaf, side)) continue;
      patch.panels[side] = static_cast<int>(faces.size());
      faces.push_back({leaf, side});
    }
    if (std::ranges::max(patch.panels) >= 0) patches.push_back(patch);
  }

  const PanelTree tree(box, gather(faces, grid_.communicator()));
  const std::int64_t faces_before = grid_.communicator().sum_below(std::ssize(faces));
  for (OpenPatch& patch : patches) {
    for (int& face : patch.panels) face = face < 0 ? face : tree.panel_of_face[faces_before + face];
  }
  patches_.assign(patches);
  patch_count_ = static_cast<int>(patches.size());
  panels_.assign(tree.panels);
  panel_count_ = static_cast<int>(tree.panels.size());
  sum_count_ = tree.panels.size() * Panel::nodes(box.dimension);
  sums_.reserve(sum_count_);
}

double OpenSides::largest_green() const {
  const Box& box = grid_.box();
  const double nearest = box.spacing(0, grid_.finest_level()) / 8;
  const double farthest = 4 * Extent{box.lower, box.upper}.width();
  if (box.dimension == 1) return farthest;
  if (box.dimension == 3) return 1 / nearest;
  return 2 + std::max(std::abs(std::log(nearest)), std::abs(std::log(farthest)));
}

void OpenSides::sum_over_ranks() {
  if (grid_.communicator().size() == 1) return;
  const PhaseScope phase(grid_.device(), Phase::reductions);
  std::vector<std::uint64_t> sums = sums_.to_host(sum_count_);
  grid_.communicator().reduce(std::span(sums), MPI_SUM);
  sums_.assign(sums);
}

void OpenSides::impose(const GravityJob& job, double coupling, double mass,
                       const CellField& right_side) {
  follow_mesh();
  const double total_mass = std::ldexp(mass, std::popcount(static_cast<unsigned>(beyond_.mirrors)));
  const double quantum = 0x1p-62 * total_mass * largest_green();
  const PanelJob on_panels{job, panels_.data(), panel_count_, chebyshev_nodes(), sums_.data()};
  sums_.zero();
  kernels_.radiate({on_panels, 1 / quantum, total_mass}, grid_.patch_count());
  sum_over_ranks();

  constexpr std::array green_factors{0.5, 0.5 / pi, -0.25 / pi};
  kernels_.impose(
      {on_panels, patches_.data(), coupling * green_factors[grid_.box().dimension - 1] * quantum,
       lagrange_weights(on_panels.nodes), right_side.first, right_side.slot_stride},
      patch_count_);
}

}  // namespace squall
