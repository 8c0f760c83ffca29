#pragma once

#include "amr/multigrid/multigrid.hpp"
#include "solvers/gravity/open_side_jobs.hpp"

namespace squall {

/// The potential that the gas and its mirror images have on the open sides, in empty space.
class OpenSides {
 public:
  OpenSides(Grid& grid, const Surroundings& beyond);

  /// Adds the sides' values to the right side of -laplacian(x) = -`coupling` density, where the
  /// density is in `now` and sums to `mass`. Collective.
  void impose(const GravityJob& job, double coupling, double mass, const CellField& right_side);

 private:
  void follow_mesh();
  /// No less than the size of Green's function anywhere on the sides.
  [[nodiscard]] double largest_green() const;
  void sum_over_ranks();

  Grid& grid_;
  Surroundings beyond_;
  OpenSideKernels kernels_;
  int edition_ = -1;
  Buffer<Panel> panels_;
  int panel_count_ = 0;
  Buffer<OpenPatch> patches_;
  int patch_count_ = 0;
  Buffer<std::uint64_t> sums_;
  std::size_t sum_count_ = 0;
};

}  // namespace squall
