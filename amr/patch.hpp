// The mesh as kernels see it: plain structs that the host fills.
#pragma once

#include <array>
#include <cstdint>

#include "amr/mesh/box.hpp"

namespace squall {

/// A patch and its surroundings make 27 regions, x fastest.
inline constexpr int region_count = 27;
inline constexpr int own_region = 13;

SQUALL_SHARED constexpr int region_of(const Index& direction) {
  return own_region + direction[0] + 3 * direction[1] + 9 * direction[2];
}
SQUALL_SHARED constexpr Index direction_of(int region) {
  return {region % 3 - 1, region / 3 % 3 - 1, region / 9 - 1};
}
/// Fewer dimensions use a run of regions in the middle, which starts here.
SQUALL_SHARED constexpr int first_region(int dimension) {
  return dimension == 3 ? 0 : (dimension == 2 ? 9 : 12);
}
SQUALL_SHARED constexpr int last_region(int dimension) {
  return region_count - 1 - first_region(dimension);
}
SQUALL_SHARED constexpr int cells_in_patch(int dimension) {
  return patch_edge * (dimension > 1 ? patch_edge : 1) * (dimension > 2 ? patch_edge : 1);
}
SQUALL_SHARED constexpr int cells_on_face(int dimension) {
  return cells_in_patch(dimension) / patch_edge;
}
SQUALL_SHARED constexpr Index cell_of(int offset) {
  return {offset % patch_edge, offset / patch_edge % patch_edge, offset / patch_edge / patch_edge};
}
SQUALL_SHARED constexpr int offset_of(const Index& cell) {
  return cell[0] + patch_edge * (cell[1] + patch_edge * cell[2]);
}

/// The cells of a region, in its patch's coordinates.
struct CellBox {
  Index lower;
  Index extent;

  [[nodiscard]] SQUALL_SHARED constexpr int size() const {
    return extent[0] * extent[1] * extent[2];
  }
};

SQUALL_SHARED constexpr CellBox region_cells(const Index& direction, int dimension, int depth) {
  CellBox box{{0, 0, 0}, {1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    if (axis >= dimension) continue;
    box.lower[axis] = direction[axis] < 0 ? -depth : direction[axis] * patch_edge;
    box.extent[axis] = direction[axis] == 0 ? patch_edge : depth;
  }
  return box;
}

/// Halos, flux registers and messages share one array, the side store. It is made of blocks, each
/// laid out variable by variable; a block's address counts the cells before it.
struct Patch {
  Location location;
  /// A region's slot in the pool, or, if negative, the complement of its block's address.
  std::array<int, region_count> regions;
  /// By face (x lower, x upper, ...): the address of two blocks of fluxes, or -1 if the neighbour
  /// is on the same level. The finer side keeps a block for each of its two steps; the coarser side
  /// its own fluxes, then the mean of the finer side's.
  std::array<int, 6> registers;
  std::uint8_t faces_to_coarser;
  std::uint8_t faces_to_finer;

  [[nodiscard]] SQUALL_SHARED int slot() const { return regions[own_region]; }
};

/// Fills a box of cells in one block.
struct Transfer {
  enum class Kind : std::uint8_t {
    copy,         ///< from a patch of the same level
    average,      ///< from a finer patch
    interpolate,  ///< from a coarser patch
    mean_flux,    ///< from a finer patch's register
    unpack,       ///< from a block of just this box
    excerpt       ///< from part of a block, to a block of just this box
  };

  int source;  ///< a patch; for `unpack` and `excerpt`, a block's address
  int target;  ///< a block's address
  Kind kind;
  std::uint8_t face;                   ///< of the source, for `mean_flux`
  std::array<std::uint8_t, 3> from;    ///< the first cell in the source
  std::array<std::uint8_t, 3> to;      ///< the first cell in the target
  std::array<std::uint8_t, 3> extent;  ///< in the target's cells
  std::array<std::uint8_t, 3> block;   ///< the target's shape; for `excerpt`, the source's

  [[nodiscard]] int size() const { return extent[0] * extent[1] * extent[2]; }
};

/// A region that lies outside the domain.
struct OuterRegion {
  int patch;
  int region;
};

/// One level at one moment of a step.
struct LevelView {
  const void* now;  ///< the pool that holds the state at the start of the level's own step
  void* next;       ///< and at its end
  double elapsed;   ///< the part of that step that lies before this moment
  double dt;
  int turn;   ///< which of its steps within the coarser level's this is
  int turns;  ///< how many there are: 1 or 2
};

/// A pool holds `variables` arrays of a patch's cells for each slot.
struct MeshView {
  Box box;
  const Patch* patches;
  void* side_store;
  int variables;
  int halo_depth;
  double time;
  int tick;  ///< steps of the finest level since all levels met
  std::array<LevelView, level_capacity> levels;
};

}  // namespace squall
