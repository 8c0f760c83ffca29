// Reading in and around a patch.
#pragma once

#include <cstddef>

#include "amr/exec/kernel.hpp"
#include "amr/exec/vec.hpp"
#include "amr/patch.hpp"

namespace squall {

/// The variables of one cell, or of a run of cells along x.
template <class T>
struct CellRef {
  T* first;
  int stride;

  SQUALL_INLINE T& operator[](int variable) const { return first[variable * stride]; }

  template <int N>
  [[nodiscard]] SQUALL_INLINE auto get() const {
    return make_vec<N>([&](int v) SQUALL_LAMBDA { return first[v * stride]; });
  }
  template <int N>
  SQUALL_INLINE void set(const Vec<T, N>& state) const {
    SQUALL_UNROLL for (int v = 0; v < N; ++v) first[v * stride] = state[v];
  }
};

/// A box of cells in memory. `origin` is shifted so that patch coordinates index it directly.
template <class T>
struct Slab {
  T* origin;
  int y_stride;
  int z_stride;
  int variable_stride;

  [[nodiscard]] SQUALL_INLINE CellRef<T> at(int x, int y, int z) const {
    return {origin + (x + y * y_stride + z * z_stride), variable_stride};
  }
  [[nodiscard]] SQUALL_INLINE CellRef<T> at(const Index& cell) const {
    return at(cell[0], cell[1], cell[2]);
  }
  [[nodiscard]] SQUALL_INLINE Slab from_variable(int first) const {
    return {origin + first * variable_stride, y_stride, z_stride, variable_stride};
  }
  [[nodiscard]] SQUALL_INLINE Slab<const T> read_only() const {
    return {origin, y_stride, z_stride, variable_stride};
  }
};

/// The block at `address` that holds the cells of `box`.
template <class T>
SQUALL_INLINE Slab<T> block_slab(T* store, std::ptrdiff_t address, int variables,
                                 const CellBox& box) {
  const int row = box.extent[0];
  const int plane = row * box.extent[1];
  const int shift = box.lower[0] + box.lower[1] * row + box.lower[2] * plane;
  return {store + (address * variables - shift), row, plane, box.size()};
}

SQUALL_INLINE Index shifted(const Index& cell, int axis, int cells) {
  return {cell[0] + (axis == 0 ? cells : 0), cell[1] + (axis == 1 ? cells : 0),
          cell[2] + (axis == 2 ? cells : 0)};
}

/// Which side of the patch a coordinate lies on: -1, 0 or 1.
SQUALL_INLINE int side_of(int coordinate) {
  return static_cast<int>(coordinate >= patch_edge) - static_cast<int>(coordinate < 0);
}

/// `dimension` is an argument so that it can be a constant in hot kernels and vary in the others.
template <class T>
struct PatchAccess {
  const MeshView& mesh;
  const Patch& patch;
  int dimension;

  [[nodiscard]] SQUALL_INLINE const LevelView& level() const {
    return mesh.levels[patch.location.level];
  }
  [[nodiscard]] SQUALL_INLINE T* side_store() const { return static_cast<T*>(mesh.side_store); }

  /// The patch's own cells at the start of its step, and at the end.
  [[nodiscard]] SQUALL_INLINE Slab<const T> now() const {
    return in_pool(static_cast<const T*>(level().now), patch.slot(), {});
  }
  [[nodiscard]] SQUALL_INLINE Slab<T> next() const {
    return in_pool(static_cast<T*>(level().next), patch.slot(), {});
  }

  /// Whether the domain ends, at a side that is not periodic, in `direction` (-1, 0 or 1).
  [[nodiscard]] SQUALL_INLINE bool ends(int axis, int direction) const {
    const int beside = patch.location.index[axis] + direction;
    return !mesh.box.periodic[axis] &&
           (beside < 0 || beside >= mesh.box.patches(axis, patch.location.level));
  }

  /// The block of a region that is not read in place.
  [[nodiscard]] SQUALL_INLINE Slab<T> halo(int region) const {
    return block_slab(side_store(), ~patch.regions[region], mesh.variables,
                      region_cells(direction_of(region), dimension, mesh.halo_depth));
  }

  [[nodiscard]] SQUALL_INLINE Slab<const T> slab(int region) const {
    if (const int slot = patch.regions[region]; slot >= 0) {
      return in_pool(static_cast<const T*>(level().now), slot, direction_of(region));
    }
    return halo(region).read_only();
  }

  /// Any cell within the halo's depth, at the start of the step.
  [[nodiscard]] SQUALL_INLINE CellRef<const T> cell(const Index& at) const {
    if (((at[0] | at[1] | at[2]) & -patch_edge) == 0) return now().at(at);
    return slab(region_of({side_of(at[0]), side_of(at[1]), side_of(at[2])})).at(at);
  }

  /// One of a face's two blocks of fluxes, indexed along the face with its lower axis fastest.
  [[nodiscard]] SQUALL_INLINE CellRef<T> flux(int face, int block, int along) const {
    const int size = cells_on_face(dimension);
    const std::ptrdiff_t address = patch.registers[face] + block * size;
    return {side_store() + address * mesh.variables + along, size};
  }

  /// Where this step's fluxes through a face belong; null if nobody needs them.
  [[nodiscard]] SQUALL_INLINE T* flux_record(int face) const {
    if (patch.registers[face] < 0) return nullptr;
    return flux(face, (patch.faces_to_coarser >> face & 1) != 0 ? level().turn : 0, 0).first;
  }

 private:
  template <class U>
  [[nodiscard]] SQUALL_INLINE Slab<U> in_pool(U* pool, int slot, const Index& direction) const {
    const int cells = cells_in_patch(dimension);
    const std::ptrdiff_t start = std::ptrdiff_t{slot} * cells * mesh.variables;
    return {pool + (start - patch_edge * offset_of(direction)), patch_edge, patch_edge * patch_edge,
            cells};
  }
};

}  // namespace squall
