// The cells and faces near the walls of one cut patch, as lists with all that follows from
// geometry. Lengths are in spacings along x, and areas and volumes over those of a whole cell of
// that depth.
#pragma once

#include <array>
#include <cstdint>

#include "amr/patch.hpp"

namespace squall {

/// A neighbourhood reaches one cell beyond the patch and its members two. Their faces need the
/// slopes of the third layer, and those read the fourth.
inline constexpr int wall_rim = 4;

/// Lists repeat their last entry up to a multiple of this, so that any SIMD vector fits.
inline constexpr int list_run = 16;

/// Where an array of several columns lies, column by column.
struct Columns {
  int first;
  int length;
};

/// Each list has integers and reals, whose columns are named by the structs below. A vector takes
/// three columns in any dimension. A side is twice an axis, plus 1 for the upper one.
struct WallList {
  int length;
  int integers;
  int reals;
};

SQUALL_SHARED constexpr int packed(const Index& cell) {
  return (cell[0] + wall_rim) | (cell[1] + wall_rim) << 8 | (cell[2] + wall_rim) << 16;
}
SQUALL_SHARED constexpr Index unpacked(int place) {
  return {(place & 255) - wall_rim, (place >> 8 & 255) - wall_rim, (place >> 16) - wall_rim};
}

/// Every cell that is read. Those with slopes come first, and of those the ones beside a cut cell.
struct CellEntry {
  static constexpr int place = 0, integers = 1, reals = 0;
};

/// The first cells. Across a closed face, a cell is its own neighbour.
struct SlopeEntry {
  static constexpr int neighbor = 0, integers = 6, reals = 0;
};

/// The first cells. One last run stands for all the others, which are whole among whole ones.
struct ShapeEntry {
  /// By side: what the difference to the neighbour adds to the gradient.
  static constexpr int weight = 0;
  /// By side: from the centroid half way to the neighbour's.
  static constexpr int half_way = 18;
  /// By side, then for the wall: from the centroid to the face's.
  static constexpr int to_face = 36;
  static constexpr int integers = 0, reals = 57;
};

/// An open face that the scheme at walls solves.
struct FaceEntry {
  static constexpr int left = 0, right = 1;
  static constexpr int side = 2;  ///< of the domain, or -1
  static constexpr int gap = 0;   ///< from the left centroid to the right one
  static constexpr int integers = 3, reals = 3;
};

/// A face further out, whose flux the patch's own scheme has given.
struct RimFaceEntry {
  static constexpr int place = 0, axis = 1, integers = 2, reals = 0;
};

struct WallEntry {
  static constexpr int cell = 0;
  static constexpr int load = 1;   ///< its place in the patch's `walls`, or -1
  static constexpr int probe = 2;  ///< the cells that give the velocity at a point off the wall
  static constexpr int normal = 0;
  static constexpr int closeness = 3;  ///< 1 over that point's distance
  static constexpr int no_slip = 4;
  static constexpr int weight = 5;     ///< by probe
  static constexpr int to_point = 13;  ///< by probe
  static constexpr int integers = 10, reals = 37;
};

/// A cell whose fluxes are summed.
struct SumEntry {
  static constexpr int cell = 0, wall = 1;
  static constexpr int face = 2;  ///< by side
  static constexpr int area = 0;  ///< by side, then the wall's
  static constexpr int integers = 8, reals = 7;
};

/// The neighbourhood of a small cell. Columns are by member, and the first is that cell.
struct GroupEntry {
  static constexpr int cell = 0, sum = 8;
  static constexpr int share = 0;    ///< of the neighbourhood's volume
  static constexpr int gain = 8;     ///< that over the member's volume
  static constexpr int offset = 16;  ///< from the neighbourhood's centroid
  static constexpr int say = 40;     ///< its weight in the neighbourhood's slopes
  static constexpr int integers = 16, reals = 48;
};

/// One of the patch's own cells that gets a new state. It has `WallTable::links` links, each to a
/// neighbourhood that it is a member of; those in use come first.
struct ResultEntry {
  static constexpr int cell = 0, sum = 1;
  static constexpr int link = 2;  ///< the member's number times the groups' length, plus the group
  static constexpr int gain = 0;  ///< of its own fluxes
  static constexpr int weight = 1;  ///< by link
};

/// The working memory for the gas, or for one scalar at a time.
struct FieldColumns {
  Columns stored;
  Columns primitive;
  Columns slopes;  ///< by axis, then variable
  Columns states;  ///< by side and then at the wall, half way through the step
  Columns fluxes;
  Columns sums;
  Columns changes;  ///< by variable, then member
};

struct WallTable {
  const int* integers;
  const void* reals;  ///< in the grid's precision
  WallList cells;
  WallList slopes;
  WallList shapes;
  std::array<WallList, 3> faces;
  WallList rim_faces;  ///< their fluxes follow those of each axis's `faces`
  WallList walls;
  WallList sums;
  WallList groups;
  WallList results;
  int links;

  FieldColumns gas;
  FieldColumns scalar;
  Columns midway;
  Columns gradients;  ///< of velocity and temperature, without a limiter
  Columns tractions;
  Columns densities;  ///< of a neighbourhood's members, and last its mean
  int work_size;

  // Over this rank's cut patches.
  std::int64_t work_before;
  int loads_before;
};

}  // namespace squall
