// The cells that bodies cut, as kernels see them.
#pragma once

#include <cstdint>

#include "amr/patch.hpp"

namespace squall {

/// What a patch and its rim hold.
enum class PatchKind : std::uint8_t { fluid, cut, solid };

/// Distances are known up to this many of a level's greatest spacings from the surface.
inline constexpr int distance_reach = 4;

/// Where the numbers of a cut patch lie: array by array, each over the cells from `-rim` to
/// `patch_edge + rim`, both included, so that all of the rim has its upper faces.
struct CutLayout {
  enum Array : std::uint8_t { volume, distance, no_slip, open, normal, centroid, wall_centroid };
  static constexpr int arrays_per_axis = 4;

  int dimension;
  int rim;

  [[nodiscard]] SQUALL_SHARED constexpr int edge() const { return patch_edge + 2 * rim + 1; }
  [[nodiscard]] SQUALL_SHARED constexpr int cells() const {
    return edge() * edge() * (dimension == 3 ? edge() : 1);
  }
  [[nodiscard]] SQUALL_SHARED constexpr int size() const {
    return (open + arrays_per_axis * dimension) * cells();
  }
  [[nodiscard]] SQUALL_SHARED constexpr int at(Array array, int axis, const Index& cell) const {
    return (array + arrays_per_axis * axis) * cells() + cell[0] + rim +
           edge() * (cell[1] + rim + (dimension == 3 ? edge() * (cell[2] + rim) : 0));
  }
};

/// The geometry of a cut patch and its rim, all at the patch's level: wrapped across periodic sides
/// and mirrored beyond others. Every patch that covers a cell or face has the same bits for it.
/// Cells are relative to the patch, and `axis` is a used one. Each accessor returns a reference
/// into an array with x fastest, from which a row may be loaded.
template <class T>
struct CutBlock {
  const T* values;
  CutLayout layout;

  /// The fluid's part of the cell. It is 0 exactly where all faces are closed, and may be tiny.
  [[nodiscard]] SQUALL_SHARED const T& volume(const Index& cell) const {
    return values[layout.at(CutLayout::volume, 0, cell)];
  }
  /// The open part of the cell's lower face.
  [[nodiscard]] SQUALL_SHARED const T& open(int axis, const Index& cell) const {
    return values[layout.at(CutLayout::open, axis, cell)];
  }
  /// The wall's area vector, into the fluid, over the area of a whole face normal to `axis`.
  [[nodiscard]] SQUALL_SHARED T wall_area(int axis, const Index& cell) const {
    const Index above{cell[0] + (axis == 0), cell[1] + (axis == 1), cell[2] + (axis == 2)};
    return open(axis, above) - open(axis, cell);
  }
  /// From the cell's centre to the surface, in the user's units; positive in the fluid. It stays
  /// constant beyond `distance_reach`.
  [[nodiscard]] SQUALL_SHARED const T& distance(const Index& cell) const {
    return values[layout.at(CutLayout::distance, 0, cell)];
  }
  /// Of the surface nearest to the centre, into the fluid; 0 beyond `distance_reach`.
  [[nodiscard]] SQUALL_SHARED const T& normal(int axis, const Index& cell) const {
    return values[layout.at(CutLayout::normal, axis, cell)];
  }
  /// 0 if the body in or nearest to the cell is a slip wall, and else 1; within `distance_reach`.
  [[nodiscard]] SQUALL_SHARED const T& no_slip(const Index& cell) const {
    return values[layout.at(CutLayout::no_slip, 0, cell)];
  }
  /// Of the fluid, and of the wall: from the centre, in spacings; 0 in a cell that has no wall.
  [[nodiscard]] SQUALL_SHARED const T& centroid(int axis, const Index& cell) const {
    return values[layout.at(CutLayout::centroid, axis, cell)];
  }
  [[nodiscard]] SQUALL_SHARED const T& wall_centroid(int axis, const Index& cell) const {
    return values[layout.at(CutLayout::wall_centroid, axis, cell)];
  }
};

/// By patch, on the device.
struct CutView {
  const PatchKind* kinds = nullptr;     ///< null without bodies
  const void* const* blocks = nullptr;  ///< in the grid's precision; null unless the patch is cut
  CutLayout layout{};

  [[nodiscard]] SQUALL_SHARED PatchKind kind(int patch) const {
    return kinds == nullptr ? PatchKind::fluid : kinds[patch];
  }
  template <class T>
  [[nodiscard]] SQUALL_SHARED CutBlock<T> block(int patch) const {
    return {static_cast<const T*>(blocks[patch]), layout};
  }
};

/// The piece of wall in one cell, in the user's units. `area` times `normal` closes the cell's open
/// faces, so a uniform pressure gives no force.
struct WallCell {
  int patch;
  Index cell;
  int body;
  Point centroid;
  Point normal;  ///< of length 1, into the fluid
  double area;   ///< above 0; per unit depth in 2D
};

}  // namespace squall
