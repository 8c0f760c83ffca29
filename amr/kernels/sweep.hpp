// One pass over a patch that turns states into face states, those into fluxes, and those into each
// cell's net flux, without a trip to memory in between. A scheme supplies the three stages:
//
//   Crew                    its team
//   loaded, face, flux      how many variables a cell, a face state and a flux have
//   behind, ahead, depth    the planes that it reads around plane z, and how far the halo goes
//   Extra, Own              its further scratch and private memory
//   fetch(z, plane), receive(plane)
//   begin(ring, z)          before the first plane
//   predict(ring, z, inside, faces)     sets the face states of plane z
//   solve<Axis>(left, right, c, z)      the flux through a column's lower face
//   recall(ring, c, cell, z)            what the update needs from memory
//   update(recalled, c, cell, z, net)   with the flux into a cell, times the spacing along x
//   aspect(axis), records(), record(face), adds_to_records
#pragma once

#include "amr/kernels/team.hpp"

namespace squall {

/// Consecutive planes, of which the oldest makes way for the next.
template <class Crew, int Count, int Size>
struct Ring {
  using Plane = typename Crew::template Plane<Count>;
  static constexpr int size = Crew::dimension == 3 ? Size : 1;

  std::array<Plane, size> planes;

  SQUALL_INLINE Plane& operator[](int z) {
    return planes[static_cast<unsigned>(z + 8 * size) % size];
  }
  SQUALL_INLINE const Plane& operator[](int z) const {
    return planes[static_cast<unsigned>(z + 8 * size) % size];
  }
};

/// The cells around one column of one plane.
template <class Crew, class RingType>
struct Stencil {
  const RingType& ring;
  int z;
  int c;

  [[nodiscard]] SQUALL_INLINE auto center() const { return ring[z].get(c); }
  [[nodiscard]] SQUALL_INLINE Stencil moved(int axis, int cells) const {
    return axis == 2 ? Stencil{ring, z + cells, c} : Stencil{ring, z, c + cells * Crew::step(axis)};
  }
  [[nodiscard]] SQUALL_INLINE auto along(int axis, int cells) const {
    return moved(axis, cells).center();
  }
  SQUALL_INLINE auto operator[](int variable) const { return ring[z].get(c, variable); }
};

template <class Scheme>
struct SweepTypes {
  using Crew = typename Scheme::Crew;
  using Planes = Ring<Crew, Scheme::loaded, Scheme::behind + Scheme::ahead + 1>;
  static constexpr int plane_axes = Crew::dimension == 1 ? 1 : 2;

  struct Scratch {
    Planes ring;
    /// A cell's upper faces along x and y: first the state there, then the flux.
    std::array<typename Crew::template Plane<Scheme::face>, plane_axes> upper;
    typename Scheme::Extra extra;
  };

  struct Columns {
    using Face = typename Crew::template Private<Scheme::face>;
    std::array<Face, Crew::dimension> lower;
    Face z_upper;
    Face z_below;  ///< the upper face of the plane below
    typename Crew::template Private<Scheme::flux> net;
    typename Scheme::Own own;
  };
};

template <class Scheme>
class Sweep {
  using Crew = typename Scheme::Crew;
  using T = typename Crew::Real;
  using Face = Vec<typename Crew::V, Scheme::face>;
  using Flux = Vec<typename Crew::V, Scheme::flux>;
  using Types = SweepTypes<Scheme>;
  static constexpr int dim = Crew::dimension;

 public:
  SQUALL_INLINE Sweep(const Crew& team, Scheme& scheme, typename Types::Scratch& scratch,
                      typename Types::Columns& columns)
      : team_(team), scheme_(scheme), ring_(scratch.ring), scratch_(scratch), columns_(columns) {}

  /// Updates the planes from `first` to before `end`; in fewer dimensions, the only one.
  SQUALL_INLINE void run([[maybe_unused]] int first, [[maybe_unused]] int end) {
    if constexpr (dim == 3) {
      march(first, end);
    } else {
      scheme_.fetch(0, ring_[0]);
      scheme_.receive(ring_[0]);
      team_.sync();
      scheme_.predict(ring_, 0, true, *this);
      team_.sync();
      team_.all(Crew::grown(0), [&](int c) SQUALL_LAMBDA { columns_.net.set(c, Flux{}); });
      solve_in_plane(0);
      team_.sync();
      team_.each_cell([&](int c, int offset) SQUALL_LAMBDA {
        scheme_.update(scheme_.recall(ring_, c, offset, 0), c, offset, 0, less_upper_fluxes(c));
      });
    }
  }

  /// A column's face states. Upper ones in the plane are visible to the team.
  SQUALL_INLINE void set(int c, int axis, const Face& lower, const Face& upper) {
    columns_.lower[axis].set(c, lower);
    if (axis == 2) {
      columns_.z_upper.set(c, upper);
    } else {
      scratch_.upper[axis % Types::plane_axes].set(c, upper);
    }
  }
  [[nodiscard]] SQUALL_INLINE Face lower(int c, int axis) const {
    return columns_.lower[axis].get(c);
  }
  [[nodiscard]] SQUALL_INLINE Face upper_in_plane(int c, int axis) const {
    return scratch_.upper[axis].get(c);
  }

 private:
  SQUALL_INLINE void march(int first, int end) {
    const auto exists = [](int z) SQUALL_LAMBDA {
      return z >= -Scheme::depth && z < patch_edge + Scheme::depth;
    };
    const int oldest = greater(first - 1 - Scheme::behind, -Scheme::depth);
    for (int z = oldest; z < first + Scheme::ahead; ++z) scheme_.fetch(z, ring_[z]);
    SQUALL_ROLLED for (int z = oldest; z < first + Scheme::ahead - 1; ++z)
        scheme_.receive(ring_[z]);
    scheme_.begin(ring_, first - 1);
    SQUALL_ROLLED for (int z = first - 1; z <= end; ++z) {
      const bool inside = z >= first && z < end;
      scheme_.receive(ring_[z + Scheme::ahead]);
      team_.sync();
      if (z > first) {
        team_.each_cell([&](int c, int /*offset*/)
                            SQUALL_LAMBDA { columns_.net.set(c, less_upper_fluxes(c)); });
      }
      scheme_.predict(ring_, z, inside, *this);
      if (z >= first) {
        team_.each_cell([&](int c, int offset) SQUALL_LAMBDA {
          // The wait for memory passes with the solve. The first plane only needs a valid address.
          const int updated = greater(z - 1, first);
          const int cell = offset_of({offset, 0, updated});
          const auto recalled = scheme_.recall(ring_, c, cell, updated);
          const Flux flux = scheme_.template solve<2>(columns_.z_below.get(c), lower(c, 2), c, z);
          if (scheme_.records() && z % patch_edge == 0) record_across_z(z, offset, flux);
          const Flux scaled = scheme_.aspect(2) * flux;
          if (z > first) scheme_.update(recalled, c, cell, updated, columns_.net.get(c) - scaled);
          columns_.net.set(c, scaled);
        });
      }
      team_.all(Crew::grown(0),
                [&](int c) SQUALL_LAMBDA { columns_.z_below.set(c, columns_.z_upper.get(c)); });
      if (z == end) break;
      team_.sync();
      if (const int next = z + Scheme::ahead + 1;
          Scheme::ahead < Scheme::depth - Crew::reach || exists(next)) {
        scheme_.fetch(next, ring_[next]);
      }
      if (inside) solve_in_plane(z);
    }
  }

  /// Each column solves its lower faces, and leaves the fluxes for the columns below.
  SQUALL_INLINE void solve_in_plane(int z) {
    for_axes<Types::plane_axes>([&](auto constant) SQUALL_LAMBDA {
      constexpr int axis = decltype(constant)::value;
      team_.each(Crew::faces(axis), [&](int c) SQUALL_LAMBDA {
        const int below = c - Crew::step(axis);
        const Flux flux =
            scheme_.template solve<axis>(upper_in_plane(below, axis), lower(c, axis), c, z);
        scratch_.upper[axis].set(below, flux);
        columns_.net.set(c, columns_.net.get(c) + scheme_.aspect(axis) * flux);
      });
      if (scheme_.records()) record_in_plane<axis>(z);
    });
  }

  [[nodiscard]] SQUALL_INLINE Flux less_upper_fluxes(int c) const {
    Flux net = columns_.net.get(c);
    SQUALL_UNROLL for (int axis = 0; axis < Types::plane_axes; ++axis) {
      net = net - scheme_.aspect(axis) * scratch_.upper[axis].template get<Scheme::flux>(c);
    }
    return net;
  }

  template <int Axis>
  SQUALL_INLINE void record_in_plane(int z) {
    SQUALL_UNROLL for (int end = 0; end < 2; ++end) {
      const int at = end * patch_edge;
      const Rect line =
          Axis == 0 ? Rect{at, at + 1, 0, Crew::rows} : Rect{0, patch_edge, at, at + 1};
      T* record = scheme_.record(2 * Axis + end);
      if (record == nullptr) continue;
      team_.each_singly(line, [&](int x, int y) SQUALL_LAMBDA {
        SQUALL_UNROLL for (int v = 0; v < Scheme::flux; ++v) {
          T& entry = record[(Axis == 0 ? y : x) + z * patch_edge + v * cells_on_face(dim)];
          const T flux = scratch_.upper[Axis].values[v][Crew::column(x, y) - Crew::step(Axis)];
          entry = Scheme::adds_to_records ? entry + flux : flux;
        }
      });
    }
  }

  SQUALL_INLINE void record_across_z(int z, int offset, const Flux& flux) {
    T* record = scheme_.record(4 + z / patch_edge);
    if (record == nullptr) return;
    SQUALL_UNROLL for (int v = 0; v < Scheme::flux; ++v) {
      T* entry = record + offset + v * cells_on_face(dim);
      store(entry, Scheme::adds_to_records ? load(entry) + flux[v] : flux[v]);
    }
  }

  const Crew& team_;
  Scheme& scheme_;
  typename Types::Planes& ring_;
  typename Types::Scratch& scratch_;
  typename Types::Columns& columns_;
};

/// Runs a scheme. An item is one of the 2^`piece_bits` pieces that a patch is cut into along z.
template <class Scheme, int Resident>
struct SweepKernel
    : KernelShape<Scheme::Crew::threads, typename SweepTypes<Scheme>::Scratch, Resident> {
  using Job = typename Scheme::Job;
  using Crew = typename Scheme::Crew;

  static SQUALL_INLINE void run(const Job& job, int item, typename SweepKernel::Scratch& scratch) {
    SQUALL_PER_THREAD typename SweepTypes<Scheme>::Columns columns{};
    const Crew team;
    Scheme scheme(job, item >> job.piece_bits, team, scratch.extra, columns.own);
    team.sync();
    const auto start = [&](int piece) SQUALL_LAMBDA {
      return (piece * Crew::core_edge >> job.piece_bits) - Crew::reach;
    };
    const int piece = item & ((1 << job.piece_bits) - 1);
    Sweep<Scheme>(team, scheme, scratch, columns).run(start(piece), start(piece + 1));
    scheme.finish();
  }
};

}  // namespace squall
