#pragma once

#include "amr/kernels/access.hpp"

namespace squall {

/// The cell of a patch that lies on `face`, at `along` in the order of its flux register.
SQUALL_INLINE Index cell_on_face(int face, int along) {
  const int depth = (face & 1) * (patch_edge - 1);
  const int a = along % patch_edge;
  const int b = along / patch_edge;
  return face < 2 ? Index{depth, a, b} : (face < 4 ? Index{a, depth, b} : Index{a, b, depth});
}

/// Calls `f(face, along)` for the cells that border finer patches. Faces take turns, since they
/// share the cells along edges.
template <class Threads, class T, class F>
SQUALL_INLINE void each_corrected_cell(const PatchAccess<T>& patch, F f) {
  for (int face = 0; face < 2 * patch.dimension; ++face) {
    if ((patch.patch.faces_to_finer >> face & 1) == 0) continue;
    Threads::each(cells_on_face(patch.dimension), [&](int along) SQUALL_LAMBDA { f(face, along); });
    Threads::sync();
  }
}

/// Gives the cells beside finer patches the finer side's fluxes in place of their own (Berger and
/// Colella 1989). `time_scale` turns dt into the units of the fluxes. The last `unconserved`
/// variables have none.
template <class Threads, int Count, class T>
SQUALL_INLINE void reflux(const PatchAccess<T>& patch, double time_scale, int unconserved = 0) {
  const int level = patch.patch.location.level;
  each_corrected_cell<Threads>(patch, [&](int face, int along) SQUALL_LAMBDA {
    const double ratio = time_scale * patch.level().dt / patch.mesh.box.spacing(face / 2, level);
    const auto factor = static_cast<T>((face & 1) != 0 ? ratio : -ratio);
    const CellRef<T> own = patch.flux(face, 0, along);
    const CellRef<T> finer = patch.flux(face, 1, along);
    const CellRef<T> cell = patch.next().at(cell_on_face(face, along));
    cell.set(cell.template get<Count>() +
             factor * (own.template get<Count>() - finer.template get<Count>()));
    for (int v = Count; v < patch.mesh.variables - unconserved; ++v)
      cell[v] += factor * (own[v] - finer[v]);
  });
}

}  // namespace squall
