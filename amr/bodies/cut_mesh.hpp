#pragma once

#include <memory>
#include <span>
#include <vector>

#include "amr/bodies/cut_patch.hpp"
#include "amr/grid.hpp"
#include "amr/mesh/location_map.hpp"

namespace squall {

/// Part of a list, on the host and on the device.
template <class T>
struct MirroredSpan {
  std::span<const T> host;
  const T* device;
  int first;  ///< its place in the whole list

  [[nodiscard]] int size() const { return static_cast<int>(host.size()); }
};

/// How bodies cut this rank's patches. Each call first catches up with the grid's mesh, at the cost
/// of the new patches alone, and what it returns lasts until that changes. None is collective.
///
/// Once a mesh is refined by the solid's rules, every cut patch is on its body's level, and any
/// other level is at least 6 cells from the surface. While the initial mesh is still being
/// deepened, cut patches are coarser.
class CutMesh {
 public:
  /// `rim` is 1 to 4. The grid needs no mesh yet.
  CutMesh(const Grid& grid, std::shared_ptr<const Solid> solid, int rim);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Solid& solid() const { return *solid_; }

  CutView view();
  const CutPatch& patch(int patch);
  const CutPatch& leaf(int leaf) { return patch(grid_.layout().patch_of_leaf[leaf]); }

  /// The patches of one kind, in ascending order: all, or those of `count` from `first_patch`.
  MirroredSpan<int> patches(PatchKind kind);
  MirroredSpan<int> patches(PatchKind kind, int first_patch, int count);

  /// Patch by patch, and within each with x fastest.
  MirroredSpan<WallCell> wall_cells();
  MirroredSpan<WallCell> wall_cells(int first_patch, int count);

 private:
  struct Entry {
    std::unique_ptr<const CutPatch> patch;
    Buffer<std::byte> copy;  ///< empty where kernels can read the host's block
  };
  template <class T>
  struct List {
    std::vector<T> host;
    Buffer<T> device;

    explicit List(Device& on) : device(on) {}
    void upload() { device.assign(host); }
    [[nodiscard]] MirroredSpan<T> of_patches(int first_patch, int count, auto patch_of) const;
  };

  void follow();
  void cut_new_patches();
  void copy_to_device(Entry& entry) const;

  const Grid& grid_;
  std::shared_ptr<const Solid> solid_;
  int rim_;
  int edition_ = 0;
  LocationMap<Entry> entries_;
  std::vector<const Entry*> by_patch_;
  List<PatchKind> kinds_{grid_.device()};
  List<const void*> blocks_{grid_.device()};
  std::array<List<int>, 3> by_kind_{List<int>(grid_.device()), List<int>(grid_.device()),
                                    List<int>(grid_.device())};
  List<WallCell> walls_{grid_.device()};
};

}  // namespace squall
