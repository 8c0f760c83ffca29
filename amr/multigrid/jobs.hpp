// The arguments of the multigrid's kernels.
#pragma once

#include <array>
#include <cstdint>

#include "amr/exec/target.hpp"
#include "amr/fields/cell_field.hpp"
#include "amr/mesh/box.hpp"
#include "amr/multigrid/weights.hpp"
#include "amr/probe/tally_view.hpp"

namespace squall {

/// What lies beyond a face of a block.
enum class Across : std::uint8_t {
  own,      ///< a block of the same level on this rank, which is read in place
  remote,   ///< the same on another rank
  finer,    ///< finer blocks
  coarser,  ///< a coarser block
  side      ///< the end of the domain
};

/// The cells of one leaf on one level of the multigrid.
struct Block {
  int slot;
  int level;  ///< of the leaf; below 0 once the coarsest patches have merged
  std::array<Across, 6> across;
  /// By face: a slot, an address in the face store, or the number of a face on a side. Finer
  /// blocks give each quarter of a face from an address of its own, so no message needs unpacking.
  std::array<std::array<int, 4>, 6> sources;

  int parent;    ///< the slot that covers it on the next level
  Index corner;  ///< its first cell there
  Index halved;  ///< 1 along the axes on which the next level has half as many cells, or else 0
};

/// The two axes along a face, of which the first runs fastest.
SQUALL_SHARED constexpr int along_face(int axis, int which) {
  return which == 0 ? (axis == 0 ? 1 : 0) : (axis == 2 ? 1 : 2);
}

/// Gives a neighbour the values beyond its face.
struct FaceTransfer {
  int source;  ///< a slot
  int target;  ///< an address in the face store
  Across source_is;
  std::uint8_t face;     ///< of the source
  std::uint8_t quarter;  ///< of a coarser source's face
};

/// An item is a transfer.
struct FaceJob {
  const FaceTransfer* transfers;
  Index shape;
  CellField unknown;
  void* face_store;
};

/// On a side the unknown is either 0, which is to say fixed, or without slope.
struct SideRules {
  /// A face's flags: whether any cell is fixed, then whether each is.
  static constexpr int flags_per_face = 1 + patch_edge * patch_edge;

  std::array<bool, 6> is_fixed;
  const std::uint8_t* flags;  ///< null, unless some side is fixed only in part
};

/// An item is a block. The equation is (shift - laplacian) unknown = right - offset, or its like
/// with weights, where the offset too goes with the mass.
struct BlockJob {
  const Block* blocks;
  Index shape;
  Point inverse_squares;  ///< of the spacings in a block of level 0
  double shift;
  double offset;
  SideRules sides;
  const void* face_store;
  CellField unknown;
  CellField right;
  WeightBlocks weights;
};

struct SmoothJob : BlockJob {
  CellField result;
  double scale;  ///< a power of two that brings corrections well into the range of a float
};

/// Restricts to the next level's right side, or adds the next level's unknown.
struct LevelJob : BlockJob {
  CellField next;
  Index next_shape;
  bool starts_from_zero;
  double drift;  ///< is taken off the unknown
};

struct ResidualJob : LevelJob {
  /// The tally gets largest magnitudes, and sums that weigh a cell of level 0 as 1. It may lack the
  /// last entry.
  enum Entry { residual, unknown_value, times_spacing, over_diagonal, right_value };

  TallyView tally;
  CellField kept;  ///< gets the residual, if it is not null
};

/// Restricts weights. A level that is not the finest has a block for each slot, and learns here
/// which are plain. An item is a block.
struct WeightJob {
  const Block* blocks;
  Index shape;
  Index next_shape;
  bool is_finest;
  WeightBlocks weights;
  WeightBlocks next;
};

/// result[i][k] = the sum over j of values[j][i] matrix[j][k]. An item is a tile of the result.
struct TransformJob {
  static constexpr int rows_per_item = 4;
  static constexpr int columns_per_item = 32;
  static SQUALL_SHARED constexpr int runs(int length) {
    return (length + columns_per_item - 1) / columns_per_item;
  }
  /// The matrix's rows are padded to whole vectors.
  static SQUALL_SHARED constexpr int pitch(int length) { return (length + 15) / 16 * 16; }

  const void* values;
  void* result;
  const void* matrix;
  int length;
  int rows;
  const void* eigenvalues;  ///< if not null, the result is divided by these plus `shift`
  double shift;
};

struct BlockKernels {
  Launch<SmoothJob> smooth;
  Launch<LevelJob> restrict_right;
  Launch<LevelJob> prolong;
};

struct MultigridKernels {
  BlockKernels full;   ///< for blocks as large as patches
  BlockKernels small;  ///< for any others
  Launch<ResidualJob> residual;
  Launch<FaceJob> transfer_faces;
  Launch<TransformJob> transform;
  Launch<WeightJob> coarsen_weights;
};

template <Target>
MultigridKernels multigrid_kernels(int dimension, Precision precision);

}  // namespace squall
