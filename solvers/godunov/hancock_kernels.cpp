// One whole MUSCL-Hancock step (van Leer 1984) of a patch, in a single pass over memory.
#include "amr/kernels/limiter.hpp"
#include "amr/kernels/team.hpp"
#include "solvers/gas/hllc.hpp"
#include "solvers/godunov/watch.hpp"

namespace squall {
namespace {

template <class T, int Dim>
using HancockTeam = Team<T, Dim, Dim + 2, 2>;

template <class T, int Dim>
struct HancockScratch {
  using Plane = typename HancockTeam<T, Dim>::Plane;

  /// Primitive states of consecutive planes.
  std::array<Plane, Dim == 3 ? 3 : 1> ring;
  /// A cell's upper faces along x and y: first the state there, then the flux.
  std::array<Plane, Dim == 1 ? 1 : 2> upper;
  typename HancockTeam<T, Dim>::Slabs slabs;
  std::array<T*, 6> records;
};

template <class T, int Dim>
struct HancockColumns {
  using Private = typename HancockTeam<T, Dim>::Private;

  std::array<Private, Dim> lower;  ///< the states on a cell's lower faces
  Private z_upper;
  Private z_below;  ///< the state on the upper face of the plane below
  Private net;      ///< the flux into a cell so far
};

template <class T, int Dim>
class HancockSweep {
  using Crew = HancockTeam<T, Dim>;
  using Gas = IdealGas<T, Dim>;
  using V = typename Crew::V;
  using State = typename Crew::State;
  using Plane = typename Crew::Plane;
  static constexpr int count = Gas::count;
  static constexpr int plane_axes = Dim == 1 ? 1 : 2;
  static constexpr int cells = cells_in_patch(Dim);

 public:
  SQUALL_INLINE HancockSweep(const UpdateJob& job, int patch, HancockScratch<T, Dim>& scratch,
                             HancockColumns<T, Dim>& own)
      : job_(job), scratch_(scratch), patch_(patch), own_(own) {
    const PatchAccess<T> access{job.mesh, job.mesh.patches[patch], Dim};
    Crew::find_slabs(access, scratch.slabs);
    records_fluxes_ = (access.patch.faces_to_coarser | access.patch.faces_to_finer) != 0;
    if (records_fluxes_) {
      Group<Crew::threads>::each(2 * Dim, [&](int face) SQUALL_LAMBDA {
        scratch.records[face] = access.flux_record(face);
      });
    }
    in_ = access.now().origin;
    out_ = access.next().origin;
    dt_dx_ = static_cast<T>(job.dt_over_dx[access.patch.location.level]);
    team_.sync();
  }

  SQUALL_INLINE void advance_flat() {
    team_.fetch(scratch_.slabs, 0, plane(0));
    to_primitive(plane(0));
    team_.sync();
    predict(0, Crew::grown(1));
    team_.sync();
    team_.each_cell([&](int c, int /*offset*/) SQUALL_LAMBDA { own_.net.set(c, State{}); });
    solve_in_plane(0);
    team_.sync();
    subtract_upper_fluxes();
    team_.each_cell([&](int c, int offset) SQUALL_LAMBDA { update(offset, own_.net.get(c)); });
    watch_.report(job_);
  }

  /// Marches through the planes from `first` to before `end`.
  SQUALL_INLINE void advance(int first, int end) {
    for (int z = first - 2; z <= first; ++z) team_.fetch(scratch_.slabs, z, plane(z));
    for (int z = first - 2; z < first; ++z) to_primitive(plane(z));
    SQUALL_ROLLED for (int z = first - 1; z <= end; ++z) {
      const bool inside = z >= first && z < end;
      to_primitive(plane(z + 1));
      team_.sync();
      if (z > first) subtract_upper_fluxes();
      predict(z, Crew::grown(inside ? 1 : 0));
      team_.each_cell([&](int c, int offset) SQUALL_LAMBDA {
        if (z >= first) {
          const State flux =
              hllc_flux<2>(gas_of<Gas>(job_), own_.z_below.get(c), own_.lower[2].get(c));
          if (records_fluxes_ && z % patch_edge == 0) record_across_z(z, offset, flux);
          const State scaled = aspect(2) * flux;
          if (z > first)
            update((z - 1) * patch_edge * patch_edge + offset, own_.net.get(c) - scaled);
          own_.net.set(c, scaled);
        }
        own_.z_below.set(c, own_.z_upper.get(c));
      });
      if (z == end) break;
      team_.sync();
      team_.fetch(scratch_.slabs, z + 2, plane(z - 1));
      if (inside) solve_in_plane(z);
    }
    watch_.report(job_);
  }

 private:
  [[nodiscard]] SQUALL_INLINE Plane& plane(int z) const {
    return scratch_.ring[Dim == 3 ? (z + 3) % 3 : 0];
  }
  [[nodiscard]] SQUALL_INLINE T aspect(int axis) const { return by_aspect(job_, axis, T(1)); }

  SQUALL_INLINE void to_primitive(Plane& states) {
    team_.convert(states,
                  [&](const State& u) SQUALL_LAMBDA { return gas_of<Gas>(job_).primitive(u); });
  }

  /// Finds the states on each cell's faces half a step later.
  SQUALL_INLINE void predict(int z, const Rect& columns) {
    const Plane& here = plane(z);
    const Plane& below = plane(z - 1);
    const Plane& above = plane(z + 1);
    team_.each(columns, [&](int c) SQUALL_LAMBDA {
      const State w = here.get(c);
      auto slopes = make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
        const State lower = axis == 2 ? below.get(c) : here.get(c - Crew::step(axis));
        const State upper = axis == 2 ? above.get(c) : here.get(c + Crew::step(axis));
        return make_vec<count>([&](int v) SQUALL_LAMBDA {
          return half_central_slope(w[v] - lower[v], upper[v] - w[v]);
        });
      });
      State half = w - dt_dx_ * half_rate(w, slopes);

      // A cell whose faces would get a negative density or pressure drops to first order.
      const auto margin = [&](int v) SQUALL_LAMBDA {
        V steepest = magnitude(slopes[0][v]);
        SQUALL_UNROLL for (int axis = 1; axis < Dim; ++axis) {
          steepest = greater(steepest, magnitude(slopes[axis][v]));
        }
        return half[v] - steepest;
      };
      if (const auto unsafe = lesser(margin(0), margin(Gas::last)) <= 0; any(unsafe)) [[unlikely]] {
        half = choose(unsafe, w, half);
        SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
          slopes[axis] = choose(unsafe, State{}, slopes[axis]);
        }
      }
      for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
        own_.lower[axis].set(c, half - slopes[axis]);
        if constexpr (decltype(axis)::value == 2) {
          own_.z_upper.set(c, half + slopes[axis]);
        } else {
          scratch_.upper[axis].set(c, half + slopes[axis]);
        }
      });
    });
  }

  /// Minus half the rate of change of the primitive state, times dx, from the half slopes.
  [[nodiscard]] SQUALL_INLINE State half_rate(const State& w, const Vec<State, Dim>& slopes) const {
    const V volume = reciprocal(w[0]);
    V divergence = slopes[0][1];
    SQUALL_UNROLL for (int axis = 1; axis < Dim; ++axis) divergence +=
        aspect(axis) * slopes[axis][1 + axis];
    State rate;
    rate[0] = w[0] * divergence;
    rate[Gas::last] = gas_of<Gas>(job_).gamma * w[Gas::last] * divergence;
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
      rate[1 + axis] = by_aspect(job_, axis, volume) * slopes[axis][Gas::last];
    }
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
      rate = rate + by_aspect(job_, axis, w[1 + axis]) * slopes[axis];
    }
    return rate;
  }

  /// Each column solves its lower faces, and leaves the fluxes for the columns below.
  SQUALL_INLINE void solve_in_plane(int z) {
    for_axes<plane_axes>([&](auto constant) SQUALL_LAMBDA {
      constexpr int axis = decltype(constant)::value;
      Plane& upper = scratch_.upper[axis];
      team_.each(Crew::faces(axis), [&](int c) SQUALL_LAMBDA {
        const State flux = hllc_flux<axis>(gas_of<Gas>(job_), upper.get(c - Crew::step(axis)),
                                           own_.lower[axis].get(c));
        upper.set(c - Crew::step(axis), flux);
        own_.net.set(c, own_.net.get(c) + aspect(axis) * flux);
      });
      if (records_fluxes_) record_in_plane<axis>(z);
    });
  }

  SQUALL_INLINE void subtract_upper_fluxes() {
    team_.each_cell([&](int c, int /*offset*/) SQUALL_LAMBDA {
      State net = own_.net.get(c);
      SQUALL_UNROLL for (int axis = 0; axis < plane_axes; ++axis) {
        net = net - aspect(axis) * scratch_.upper[axis].get(c);
      }
      own_.net.set(c, net);
    });
  }

  SQUALL_INLINE void update(int cell, const State& net) {
    State u;
    SQUALL_UNROLL for (int v = 0; v < count; ++v) {
      u[v] = load_constant(in_ + cell + v * cells) + dt_dx_ * net[v];
      store(out_ + cell + v * cells, u[v]);
    }
    watch_.observe(job_, gas_of<Gas>(job_).primitive(u), [&](int i) SQUALL_LAMBDA {
      return Failure{job_.mesh.tick, Failure::no_side, patch_, cell + i};
    });
  }

  template <int Axis>
  SQUALL_INLINE void record_in_plane(int z) {
    SQUALL_UNROLL for (int end = 0; end < 2; ++end) {
      const int at = end * patch_edge;
      const Rect line =
          Axis == 0 ? Rect{at, at + 1, 0, Crew::rows} : Rect{0, patch_edge, at, at + 1};
      T* record = scratch_.records[2 * Axis + end];
      if (record == nullptr) continue;
      team_.each_singly(line, [&](int x, int y) SQUALL_LAMBDA {
        SQUALL_UNROLL for (int v = 0; v < count; ++v) {
          record[(Axis == 0 ? y : x) + z * patch_edge + v * cells_on_face(Dim)] =
              scratch_.upper[Axis].values[v][Crew::column(x, y) - Crew::step(Axis)];
        }
      });
    }
  }

  SQUALL_INLINE void record_across_z(int z, int offset, const State& flux) {
    if (T* record = scratch_.records[4 + z / patch_edge]) {
      SQUALL_UNROLL for (int v = 0; v < count; ++v)
          store(record + offset + v * cells_on_face(Dim), flux[v]);
    }
  }

  const UpdateJob& job_;
  HancockScratch<T, Dim>& scratch_;
  Crew team_;
  int patch_;
  bool records_fluxes_;
  const T* in_;
  T* out_;
  T dt_dx_;
  Watch<Gas, V> watch_;
  HancockColumns<T, Dim>& own_;
};

template <class T, int Dim>
constexpr int resident_blocks = Dim == 3 ? (sizeof(T) == 8 ? 2 : 3) : (sizeof(T) == 8 ? 4 : 6);

template <class T, int Dim>
struct Hancock
    : KernelShape<HancockTeam<T, Dim>::threads, HancockScratch<T, Dim>, resident_blocks<T, Dim>> {
  using Job = UpdateJob;

  static SQUALL_INLINE void run(const Job& job, int item, HancockScratch<T, Dim>& scratch) {
    SQUALL_PER_THREAD HancockColumns<T, Dim> own{};
    HancockSweep<T, Dim> sweep(job, job.first_patch + (item >> job.piece_bits), scratch, own);
    if constexpr (Dim == 3) {
      const int planes = patch_edge >> job.piece_bits;
      const int first = item * planes % patch_edge;
      sweep.advance(first, first + planes);
    } else {
      sweep.advance_flat();
    }
  }
};

}  // namespace

template <>
Launch<UpdateJob> hancock_kernel<this_target>(int dimension, Precision precision) {
  return for_precision(precision, [&]<class T>(T) {
    return for_dimension(dimension, [](auto dim) -> Launch<UpdateJob> {
      return launch<Hancock<T, decltype(dim)::value>>;
    });
  });
}

}  // namespace squall
