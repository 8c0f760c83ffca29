// What every sweep of the shock-capturing solvers has in common. See amr/kernels/sweep.hpp.
#pragma once

#include "amr/kernels/sweep.hpp"
#include "amr/kernels/work_access.hpp"
#include "solvers/godunov/kernels/watch.hpp"

namespace squall {

template <class GasType, class CrewType>
class PatchScheme {
 public:
  using Job = UpdateJob;
  using Gas = GasType;
  using Crew = CrewType;
  using T = typename Gas::Real;
  using V = typename Crew::V;
  static constexpr int dim = Gas::dimension;
  static constexpr int depth = Crew::rim;
  static constexpr bool adds_to_records = false;

  /// What every thread needs to know of the patch, kept out of registers.
  struct Extra {
    typename Crew::Slabs slabs;
    std::array<T*, 6> records;
    const T* now;
    T* next;
    int level;
  };
  struct Own {};

  /// `number` counts the patches of the batch. Fluxes are recorded from `first_variable` on.
  SQUALL_INLINE PatchScheme(const Job& job, int number, const Crew& team, Extra& extra,
                            int first_variable = 0)
      : job_(job), team_(team), extra_(extra), number_(number) {
    const PatchAccess<T> patch = access();
    Crew::find_slabs(patch, extra.slabs);
    records_ = (patch.patch.faces_to_coarser | patch.patch.faces_to_finer) != 0;
    dt_dx_ = static_cast<T>(job.dt_over_dx[patch.patch.location.level]);
    Group<Crew::threads>::each(2 * dim, [&](int face) SQUALL_LAMBDA {
      T* record = patch.flux_record(face);
      extra.records[face] =
          record == nullptr ? nullptr : record + first_variable * cells_on_face(dim);
      if (face > 0) return;
      extra.now = patch.now().origin;
      extra.next = patch.next().origin;
      extra.level = patch.patch.location.level;
    });
  }

  template <class Planes>
  SQUALL_INLINE void begin(const Planes& /*ring*/, int /*z*/) {}
  SQUALL_INLINE void finish() {}

  [[nodiscard]] SQUALL_INLINE T aspect(int axis) const { return by_aspect(job_, axis, T(1)); }
  [[nodiscard]] SQUALL_INLINE bool records() const { return records_; }
  [[nodiscard]] SQUALL_INLINE T* record(int face) const { return extra_.records[face]; }

 protected:
  [[nodiscard]] SQUALL_INLINE int patch_number() const { return job_.first_patch + number_; }
  [[nodiscard]] SQUALL_INLINE PatchAccess<T> access() const {
    return {job_.mesh, job_.mesh.patches[patch_number()], dim};
  }
  [[nodiscard]] SQUALL_INLINE Gas gas() const { return gas_of<Gas>(job_); }

  /// Where a variable of the patch's own cell is, from the patch's start.
  static SQUALL_INLINE int place(int variable, int offset, int z) {
    return variable * cells_in_patch(dim) + z * patch_edge * patch_edge + offset;
  }
  [[nodiscard]] SQUALL_INLINE T* work(const WorkBlocks& blocks, int variable, int c, int z) const {
    return work_column<Crew>(blocks, number_, variable, c, z);
  }

  template <class Planes>
  static SQUALL_INLINE Stencil<Crew, Planes> stencil(const Planes& ring, int z, int c) {
    return {ring, z, c};
  }

  const Job& job_;
  const Crew& team_;
  Extra& extra_;
  int number_;
  bool records_;
  T dt_dx_;
};

template <class Scheme, int Resident>
SweepLaunch sweep_launch() {
  return {launch<SweepKernel<Scheme, Resident>>, Scheme::Crew::rim, Resident};
}

/// Blocks on a multiprocessor, given those of 3D in double precision. Flat patches and single
/// precision need fewer registers.
template <class Gas>
constexpr int resident_blocks(int of_largest) {
  const int blocks = Gas::dimension == 3 ? of_largest : 2 * of_largest;
  return sizeof(typename Gas::Real) == 8 ? blocks : (3 * blocks + 1) / 2;
}

}  // namespace squall
