// Face states from one profile in each cell, half way through the step.
#pragma once

#include "solvers/godunov/kernels/euler_scheme.hpp"

namespace squall {

enum class Predictor {
  hancock,  ///< each cell evolves its own profile (van Leer 1984)
  van_leer  ///< a first-order step has gone before (Falle 1991; Stone and Gardiner 2009)
};

template <class Gas, Reconstruction Kind>
using MusclTeam = Team<typename Gas::Real, Gas::dimension, stencil_width(Kind) + 1>;

template <class GasType, Reconstruction Kind, Abilities Can, Predictor Way>
class Muscl : public EulerScheme<GasType, MusclTeam<GasType, Kind>, Kind, Can, Signal::sum> {
  using Base = EulerScheme<GasType, MusclTeam<GasType, Kind>, Kind, Can, Signal::sum>;

 public:
  using Base::dim;
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::State;
  using typename Base::T;
  using typename Base::V;
  static constexpr int behind = stencil_width(Kind);
  static constexpr int ahead = behind;

  SQUALL_INLINE Muscl(const UpdateJob& job, int number, const Crew& team,
                      typename Base::Extra& extra, typename Base::Own& /*own*/)
      : Base(job, number, team, extra) {}

  template <class Plane>
  SQUALL_INLINE void fetch(int z, Plane& plane) const {
    if constexpr (Way == Predictor::hancock) {
      Base::fetch(z, plane);
    } else {
      this->team_.fetch(
          work_slab<T>(this->job_.predicted, this->number_, dim, this->job_.predicted.rim)
              .read_only(),
          z, plane);
    }
  }
  template <class Plane>
  SQUALL_INLINE void receive(Plane& plane) const {
    if constexpr (Way == Predictor::hancock) {
      Base::receive(plane);
    } else {
      this->team_.receive();
    }
  }

  template <class Planes, class Faces>
  SQUALL_INLINE void predict(const Planes& ring, int z, bool inside, Faces& faces) const {
    // Viscous fluxes need the midway state along the patch's edges too.
    if (this->is_viscous()) {
      this->team_.other_corners([&](int c) SQUALL_LAMBDA {
        this->keep_midway(c, z, look_ahead(Base::stencil(ring, z, c)).midway);
      });
    }
    this->team_.all(Crew::grown(inside || this->is_viscous() ? 1 : 0), [&](int c) SQUALL_LAMBDA {
      const Forecast cell = look_ahead(Base::stencil(ring, z, c));
      if (this->needs_midway()) this->keep_midway(c, z, cell.midway);
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
        const Profile<State>& profile = cell.profiles[axis];
        State middle = cell.midway;
        if (this->has_sources()) middle[Gas::last] += this->sag(middle, profile);
        const State lower =
            Kind == Reconstruction::plm ? middle - profile.above : middle + profile.below;
        faces.set(c, axis, marked(cell.along_shock[axis], lower),
                  marked(cell.along_shock[axis], middle + profile.above));
      }
    });
  }

 private:
  struct Forecast {
    State midway;
    Vec<Profile<State>, dim> profiles;
    Vec<decltype(V{} > 0), dim> along_shock;
  };

  template <class Cells>
  [[nodiscard]] SQUALL_INLINE Forecast look_ahead(const Cells& cells) const {
    State viscous{};
    if (this->is_viscous()) {
      viscous = this->by_viscosity(cells);
      forget_loads();
    }
    const State w = cells.center();
    Forecast cell{w,
                  make_vec<dim>([&](int axis) SQUALL_LAMBDA { return this->profile(cells, axis); }),
                  Base::along_shocks(cells)};
    if constexpr (Way == Predictor::van_leer) {
      // In cold gas at the foot of a shock, a velocity profile holds more energy than there is
      // heat.
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
        Profile<State>& profile = cell.profiles[axis];
        const auto is_foot =
            Base::is_shocked(cells, axis) &
            (w[0] * Gas::dot(profile.above, profile.above) > T(0.1) * w[Gas::last]);
        if (any(is_foot)) [[unlikely]]
          profile = {choose(is_foot, State{}, profile.below),
                     choose(is_foot, State{}, profile.above)};
      }
    } else {
      cell.midway = this->evolved(w, make_vec<dim>([&](int axis) SQUALL_LAMBDA {
                                    return half_change<Kind>(cell.profiles[axis]);
                                  }));
    }
    if (Way == Predictor::van_leer && this->has_sources())
      cell.midway = w - first_order_drift(w, cell.profiles);
    if (this->is_viscous()) cell.midway = cell.midway + viscous;
    if (this->has_sources()) cell.midway = cell.midway + this->by_sources(cells);

    // A cell whose faces would get a negative density or pressure drops to first order. Lines about
    // a physical state never do.
    if constexpr (Way == Predictor::hancock || Kind == Reconstruction::ppm ||
                  Can > Abilities::scalars) {
      const T sag_margin = this->has_sources() ? T(4.0 / 3) : T(1);
      const auto safe = stays_positive(cell.midway, cell.profiles, 0, 1) &
                        stays_positive(cell.midway, cell.profiles, Gas::last, sag_margin);
      if (any(safe == 0)) [[unlikely]] {
        cell.midway = choose(safe, cell.midway, w);
        SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
          Profile<State>& profile = cell.profiles[axis];
          profile = {choose(safe, profile.below, State{}), choose(safe, profile.above, State{})};
        }
      }
    }
    return cell;
  }

  /// What the first-order half step's diffusion has added to an atmosphere at rest, whose curvature
  /// follows from its slopes. It differs between levels, and would stir the gas where they meet.
  [[nodiscard]] SQUALL_INLINE State
  first_order_drift(const State& w, const Vec<Profile<State>, dim>& profiles) const {
    constexpr int p = Gas::last;
    const V sound = this->gas().sound_speed(w);
    State drift{};
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      const State change = half_change<Kind>(profiles[axis]);
      const V of_density = change[0] * reciprocal(w[0]);
      const V of_pressure = change[p] * reciprocal(w[p]);
      // Steep slopes belong to shocks, not to an atmosphere.
      const auto is_gentle = magnitude(of_density) + magnitude(of_pressure) < T(0.2);
      const V flow =
          is_gentle ? by_aspect(this->job_, axis, T(0.5) * this->dt_dx_) * change[p] : V{};
      drift[0] += flow * reciprocal(sound) * (3 * of_density - of_pressure);
      // It also lets the pressure push the gas, unopposed and at the cost of heat.
      const V push = 2 * this->gas().gamma_minus_one * flow * reciprocal(w[0]);
      drift[p] += flow * (sound * (of_density + of_pressure) - push);
    }
    return drift;
  }

  static SQUALL_INLINE auto stays_positive(const State& midway,
                                           const Vec<Profile<State>, dim>& profiles, int v,
                                           T margin) {
    const auto along = [&](int axis) SQUALL_LAMBDA {
      const Profile<State>& profile = profiles[axis];
      const V drop = Kind == Reconstruction::plm ? magnitude(profile.above[v])
                                                 : -lesser(profile.below[v], profile.above[v]);
      return midway[v] > margin * drop;
    };
    auto positive = along(0);
    SQUALL_UNROLL for (int axis = 1; axis < dim; ++axis) positive = positive & along(axis);
    return positive;
  }
};

/// Only the commonest choices have kernels of their own; the rest share the most able one.
template <Predictor Way>
SweepLaunch muscl_launch(const KernelChoice& choice) {
  return for_gas(choice, [&]<class Gas>(Gas) {
    constexpr auto plm = Reconstruction::plm;
    constexpr int few = resident_blocks<Gas>(1);
    constexpr int many = resident_blocks<Gas>(2);
    if (choice.reconstruction == Reconstruction::ppm) {
      return sweep_launch<Muscl<Gas, Reconstruction::ppm, Abilities::all, Way>, few>();
    }
    if constexpr (Gas::dimension > 1) {
      if (choice.abilities == Abilities::plain)
        return sweep_launch<Muscl<Gas, plm, Abilities::plain, Way>, many>();
    }
    if constexpr (Gas::dimension == 3 && Way == Predictor::hancock) {
      if (choice.abilities == Abilities::scalars)
        return sweep_launch<Muscl<Gas, plm, Abilities::scalars, Way>, many>();
      if (choice.abilities == Abilities::sources)
        return sweep_launch<Muscl<Gas, plm, Abilities::sources, Way>, many>();

      if (choice.abilities == Abilities::viscous)
        return sweep_launch<Muscl<Gas, plm, Abilities::viscous, Way>, many>();
    }
    return sweep_launch<Muscl<Gas, plm, Abilities::all, Way>, few>();
  });
}

}  // namespace squall
