// Corner transport upwind (Colella 1990), in the form with two Riemann problems on each face
// (Gardiner and Stone 2008).
#include "solvers/godunov/kernels/euler_scheme.hpp"

namespace squall {
namespace {

template <class Gas, Reconstruction Kind>
using CtuTeam = Team<typename Gas::Real, Gas::dimension, stencil_width(Kind) + 1, 0, true>;

template <class GasType, Reconstruction Kind, Abilities Can>
class Ctu : public EulerScheme<GasType, CtuTeam<GasType, Kind>, Kind, Can, Signal::by_axis> {
  using Base = EulerScheme<GasType, CtuTeam<GasType, Kind>, Kind, Can, Signal::by_axis>;

 public:
  using Base::count;
  using Base::dim;
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::State;
  using typename Base::T;
  using typename Base::V;
  static constexpr int plane_axes = dim == 1 ? 1 : 2;
  static constexpr int behind = stencil_width(Kind);
  /// The first fluxes along z run a plane ahead, so that a cell has all its first fluxes at once.
  static constexpr int ahead = behind + 1;

  struct Extra : Base::Extra {
    /// Through each cell's lower faces.
    std::array<typename Crew::template Plane<count>, plane_axes> first_fluxes;
  };
  struct Own {
    typename Crew::template Private<count> z_lower;
    typename Crew::template Private<count> z_upper;
    typename Crew::template Private<count> z_first_flux;
  };

  SQUALL_INLINE Ctu(const UpdateJob& job, int number, const Crew& team, Extra& extra, Own& own)
      : Base(job, number, team, extra), first_fluxes_(extra.first_fluxes), own_(own) {}

  template <class Planes>
  SQUALL_INLINE void begin(const Planes& ring, int z) {
    this->team_.sync();
    this->team_.all(Crew::grown(1), [&](int c) SQUALL_LAMBDA {
      const Profile<State> states = first_states<dim - 1>(Base::stencil(ring, z, c));
      own_.z_lower.set(c, states.below);
      own_.z_upper.set(c, states.above);
    });
  }

  template <class Planes, class Faces>
  SQUALL_INLINE void predict(const Planes& ring, int z, bool inside, Faces& faces) {
    const Crew& team = this->team_;
    team.all(Crew::grown(1), [&](int c) SQUALL_LAMBDA {
      for_axes<plane_axes>([&](auto axis) SQUALL_LAMBDA {
        const Profile<State> states =
            first_states<decltype(axis)::value>(Base::stencil(ring, z, c));
        faces.set(c, axis, states.below, states.above);
      });
    });
    if constexpr (dim > 1) {
      team.sync();
      for_axes<2>([&](auto constant) SQUALL_LAMBDA {
        constexpr int axis = decltype(constant)::value;
        team.each(Crew::faces(axis, 1), [&](int c) SQUALL_LAMBDA {
          first_fluxes_[axis].set(c,
                                  first_flux<axis>(faces.upper_in_plane(c - Crew::step(axis), axis),
                                                   faces.lower(c, axis)));
        });
      });
      team.sync();
    }
    team.all(Crew::grown(1),
             [&](int c) SQUALL_LAMBDA { correct(Base::stencil(ring, z, c), faces, inside); });
  }

 private:
  template <int Axis>
  [[nodiscard]] SQUALL_INLINE State first_flux(const State& left, const State& right) const {
    return riemann_flux<Axis>(this->gas(), this->riemann(), left, right);
  }

  /// The states for the first fluxes. 2D needs them traced to be stable at its longer step; in 3D
  /// that would only double the phase error.
  template <int Axis, class Cells>
  [[nodiscard]] SQUALL_INLINE Profile<State> first_states(const Cells& cells) const {
    const Profile<State> shape = this->profile(cells, Axis);
    const State w = cells.center();
    if constexpr (dim == 3) return {w + shape.below, w + shape.above};
    const Profile<State> traced = trace<Axis>(cells, shape);
    const auto safe = Gas::is_positive(traced.below) & Gas::is_positive(traced.above);
    if (any(safe == 0)) [[unlikely]]
      return {choose(safe, traced.below, w), choose(safe, traced.above, w)};
    return traced;
  }

  /// The states on a cell's two faces, with each wave averaged over what it carries there in the
  /// step (Colella and Woodward 1984).
  template <int Axis, class Cells>
  [[nodiscard]] SQUALL_INLINE Profile<State> trace(const Cells& cells,
                                                   const Profile<State>& shape) const {
    constexpr int n = 1 + Axis;
    constexpr int p = Gas::last;
    const State w = cells.center();
    const V sound = this->gas().sound_speed(w);
    const V impedance = w[0] * sound;
    const V admittance = reciprocal(impedance);
    const V inverse_square = w[0] * admittance * w[0] * admittance;
    // Sound running down and up takes the places of the normal velocity and the pressure.
    const auto to_waves = [&](State change) SQUALL_LAMBDA {
      const V pressure = change[p];
      change[0] -= pressure * inverse_square;
      change[p] = T(0.5) * (pressure + impedance * change[n]);
      change[n] = pressure - change[p];
      return change;
    };
    const auto from_waves = [&](State waves) SQUALL_LAMBDA {
      const V pressure = waves[p] + waves[n];
      waves[n] = (waves[p] - waves[n]) * admittance;
      waves[p] = pressure;
      waves[0] += pressure * inverse_square;
      return waves;
    };
    const State slope = to_waves(half_change<Kind>(shape));
    const State bend = to_waves(shape.above + shape.below);
    const T dt_dx = by_aspect(this->job_, Axis, this->dt_dx_);
    const auto courant = make_vec<3>([&](int wave) SQUALL_LAMBDA {
      return dt_dx * (wave == 0 ? w[n] : (wave == 1 ? w[n] - sound : w[n] + sound));
    });
    // Waves that leave a face are traced too where they matter: HLLE mixes them into its flux, and
    // in an atmosphere they balance gravity.
    const V least =
        V{} + (this->riemann() == RiemannSolver::hlle || this->has_sources() ? T(-1) : T(0));
    const auto carried = [&](T side) SQUALL_LAMBDA {
      return from_waves(make_vec<count>([&](int v) SQUALL_LAMBDA {
        const V swept = greater(side * courant[v == n ? 1 : (v == p ? 2 : 0)], least);
        if constexpr (Kind == Reconstruction::plm) return swept * (side * slope[v]);
        return swept * (side * slope[v] + (T(1.5) - swept) * bend[v]);
      }));
    };
    State middle = w;
    if (this->has_sources()) {
      middle = w + this->by_sources(cells);
      middle[p] += this->sag(w, shape);
    }
    return {middle + shape.below - carried(-1), middle + shape.above - carried(1)};
  }

  /// Adds to each face what the other axes' first fluxes do to the cell in half a step. Outside the
  /// patch, the fluxes that a column lacks spoil only faces that nobody uses.
  template <class Cells, class Faces>
  SQUALL_INLINE void correct(const Cells& cells, Faces& faces, bool inside) {
    const int c = cells.c;
    const Gas gas = this->gas();
    Vec<State, dim> outflow{};
    Profile<State> along_z{};
    if constexpr (dim == 3) {
      along_z = {own_.z_lower.get(c), own_.z_upper.get(c)};
      const Profile<State> next = first_states<2>(cells.moved(2, 1));
      const State above = first_flux<2>(along_z.above, next.below);
      outflow[2] = above - own_.z_first_flux.get(c);
      own_.z_first_flux.set(c, above);
      own_.z_lower.set(c, next.below);
      own_.z_upper.set(c, next.above);
    }
    SQUALL_UNROLL for (int axis = 0; axis < (dim > 1 ? 2 : 0); ++axis) {
      outflow[axis] = first_fluxes_[axis].get(c + Crew::step(axis)) - first_fluxes_[axis].get(c);
    }

    const State w = cells.center();
    // With half of the sources' push in it, a state at rest keeps its kinetic energy, and so its
    // pressure, when the first fluxes push back.
    const State base = this->has_sources() ? w + T(0.5) * this->by_sources(cells) : w;
    const State u = gas.conserved(base);
    const auto states = [&](auto constant) SQUALL_LAMBDA {
      constexpr int axis = decltype(constant)::value;
      const Profile<State> first =
          axis == 2
              ? along_z
              : Profile<State>{faces.lower(c, axis), faces.upper_in_plane(c, axis % plane_axes)};
      if constexpr (dim < 3) return first;
      const State above = first.above - w;
      return trace<axis>(cells,
                         {Kind == Reconstruction::plm ? T(-1) * above : first.below - w, above});
    };
    const State viscous = this->is_viscous() ? this->by_viscosity(cells) : State{};
    const State start = this->is_viscous() ? base - viscous : base;
    const auto along_shock = Base::along_shocks(cells);
    for_axes<dim>([&](auto axis) SQUALL_LAMBDA {
      if (axis < 2 && !inside) return faces.set(c, axis, w, w);
      State moved = u;
      SQUALL_UNROLL for (int other = 0; other < dim; ++other) {
        if (other != axis)
          moved = moved - by_aspect(this->job_, other, T(0.5) * this->dt_dx_) * outflow[other];
      }
      const State change = (dim > 1 ? gas.primitive(moved) : base) - start;
      const auto [lower, upper] = states(axis);
      State new_lower = lower + change;
      State new_upper = upper + change;
      const auto unsafe =
          ((moved[0] > 0) & Gas::is_positive(new_lower) & Gas::is_positive(new_upper)) == 0;
      if (any(unsafe)) [[unlikely]] {
        new_lower = choose(unsafe, dim < 3 ? lower : w, new_lower);
        new_upper = choose(unsafe, dim < 3 ? upper : w, new_upper);
      }
      faces.set(c, axis, marked(along_shock[axis], new_lower),
                marked(along_shock[axis], new_upper));
    });
    // This overwrites what the sources have left for the tracing.
    if (this->needs_midway()) keep_midway_of(cells, viscous);
  }

  /// Keeps a cell's state half way through the step for later kernels.
  template <class Cells>
  SQUALL_INLINE void keep_midway_of(const Cells& cells, const State& viscous) const {
    const State w = cells.center();
    State midway =
        viscous + this->evolved(w, make_vec<dim>([&](int axis) SQUALL_LAMBDA {
                                  return half_slopes({Limiter::mc, false}, cells.along(axis, -1), w,
                                                     cells.along(axis, 1));
                                }));
    if (this->has_sources()) midway = midway + this->by_sources(cells);
    this->keep_midway(cells.c, cells.z, choose(Gas::is_positive(midway), midway, w));
  }

  std::array<typename Crew::template Plane<count>, plane_axes>& first_fluxes_;
  Own& own_;
};

}  // namespace

template <>
SweepLaunch ctu_kernel<this_target>(const KernelChoice& choice) {
  return for_gas(choice, [&]<class Gas>(Gas) {
    constexpr int resident = resident_blocks<Gas>(1);
    const auto with = [&](auto kind) {
      if constexpr (Gas::dimension == 3) {
        if (choice.abilities == Abilities::plain)
          return sweep_launch<Ctu<Gas, decltype(kind)::value, Abilities::plain>, resident>();
      }
      return sweep_launch<Ctu<Gas, decltype(kind)::value, Abilities::all>, resident>();
    };
    return choice.reconstruction == Reconstruction::plm
               ? with(std::integral_constant<Reconstruction, Reconstruction::plm>{})
               : with(std::integral_constant<Reconstruction, Reconstruction::ppm>{});
  });
}

}  // namespace squall
