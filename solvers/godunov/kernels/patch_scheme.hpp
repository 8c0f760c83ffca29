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
  static constexpr int used_rim = Crew::reach > 0 ? Crew::reach : 1;
  static constexpr int work_rim = Crew::work_rim(used_rim);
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

  /// Unless a scheme has its own, these two fill a plane with the gas's primitive state.
  template <class Plane>
  SQUALL_INLINE void fetch(int z, Plane& plane) const {
    team_.fetch(extra_.slabs, z, plane);
  }
  template <class Plane>
  SQUALL_INLINE void receive(Plane& plane) const {
    team_.convert(plane,
                  [&](const Vec<V, Gas::count>& u) SQUALL_LAMBDA { return gas().primitive(u); });
  }

  template <class Planes>
  SQUALL_INLINE void begin(const Planes& /*ring*/, int /*z*/) {}
  SQUALL_INLINE void finish() {}

  [[nodiscard]] SQUALL_INLINE T aspect(int axis) const { return by_aspect(job_, axis, T(1)); }
  [[nodiscard]] SQUALL_INLINE bool records() const { return records_; }
  [[nodiscard]] SQUALL_INLINE T* record(int face) const { return extra_.records[face]; }

 protected:
  [[nodiscard]] SQUALL_INLINE int patch_number() const {
    return job_.patch_at(job_.first_patch + number_);
  }
  [[nodiscard]] SQUALL_INLINE PatchAccess<T> access() const {
    return {job_.mesh, job_.mesh.patches[patch_number()], dim};
  }
  [[nodiscard]] SQUALL_INLINE Gas gas() const { return gas_of<Gas>(job_); }

  /// A variable of one of the patch's own cells, before and after the step.
  [[nodiscard]] SQUALL_INLINE const T* now(int variable, int at) const {
    return extra_.now + at + std::ptrdiff_t{variable} * cells_in_patch(dim);
  }
  [[nodiscard]] SQUALL_INLINE T* next(int variable, int at) const {
    return extra_.next + at + std::ptrdiff_t{variable} * cells_in_patch(dim);
  }

  /// While plane `z` is predicted, loads `value(i, cell)` for the plane that is updated next, so
  /// that the wait for memory passes with work.
  template <class Private, class Value>
  SQUALL_INLINE void ask_early(int z, Private& into, Value value) const {
    using Values = decltype(into.get(0));
    // This only ends the old values' life in a GPU's registers.
    team_.all({0, 0, 0, 0}, [&](int c) SQUALL_LAMBDA { into.set(c, Values{}); });
    const int updated = dim == 3 ? z - 1 : z;
    if (updated < 0) return;
    team_.each_cell([&](int c, int offset) SQUALL_LAMBDA {
      into.set(c, make_vec<Values::size>([&](int i) SQUALL_LAMBDA {
                 return value(i, offset_of({offset, 0, updated}));
               }));
    });
  }

  /// A column's place in blocks that this team writes.
  [[nodiscard]] SQUALL_INLINE T* work(const WorkBlocks& blocks, int variable, int c, int z) const {
    return work_plane<T, dim, work_rim>(blocks, number_, variable, z) +
           team_.template work_offset<used_rim>(c);
  }
  [[nodiscard]] SQUALL_INLINE T* mass_flux(int axis, int c, int z) const {
    return work_plane<T, dim, work_rim>(job_.mass_fluxes, number_, axis, z) +
           team_.private_offset(c);
  }

  /// The cells near a wall are updated again, and need the fluxes that their neighbours have seen.
  template <int Axis, int N>
  SQUALL_INLINE void keep(const Vec<V, N>& flux, int c, int z, int first_variable = 0) const {
    if (job_.kept_fluxes.data == nullptr) [[likely]]
      return;
    SQUALL_UNROLL for (int v = 0; v < N; ++v)
        store_result(work(job_.kept_fluxes, (first_variable + v) * dim + Axis, c, z), flux[v]);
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
  return {launch<SweepKernel<Scheme, Resident>>, Scheme::work_rim, Resident};
}

/// Blocks on a multiprocessor, given those of 3D in double precision. Flat patches and single
/// precision need fewer registers.
template <class Gas>
constexpr int resident_blocks(int of_largest) {
  const int blocks = Gas::dimension == 3 ? of_largest : 2 * of_largest;
  return sizeof(typename Gas::Real) == 8 ? blocks : (3 * blocks + 1) / 2;
}

}  // namespace squall
