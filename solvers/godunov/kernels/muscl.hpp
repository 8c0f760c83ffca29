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
          work_slab<T>(this->job_.predicted, this->number_, dim, Crew::rim + 1).read_only(), z,
          plane);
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
    const bool is_viscous = this->is_viscous();
    this->team_.each_and_corners(
        Crew::grown(inside || is_viscous ? 1 : 0), is_viscous, [&](int c) SQUALL_LAMBDA {
          const auto cells = Base::stencil(ring, z, c);
          const State w = cells.center();
          State forcing{};
          if (is_viscous) forcing = this->by_viscosity(cells);
          if (this->has_sources()) forcing = forcing + this->by_sources(cells);
          auto profiles =
              make_vec<dim>([&](int axis) SQUALL_LAMBDA { return this->profile(cells, axis); });
          const auto along_shock = Base::along_shocks(cells);
          State midway = w;
          if constexpr (Way == Predictor::hancock) {
            midway = this->evolved(w, make_vec<dim>([&](int axis) SQUALL_LAMBDA {
                                     return half_change<Kind>(profiles[axis]);
                                   }));
          }
          if constexpr (!Base::is_plain) midway = midway + forcing;

          // A cell whose faces would get a negative density or pressure drops to first order. Lines
          // about a physical state never do.
          if constexpr (Way == Predictor::hancock || Kind == Reconstruction::ppm ||
                        !Base::is_plain) {
            if (const auto unsafe = (stays_positive(midway, profiles, 0, 1) &
                                     stays_positive(midway, profiles, Gas::last,
                                                    this->has_sources() ? T(4.0 / 3) : T(1))) == 0;
                any(unsafe)) [[unlikely]] {
              midway = choose(unsafe, w, midway);
              SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
                profiles[axis] = {choose(unsafe, State{}, profiles[axis].below),
                                  choose(unsafe, State{}, profiles[axis].above)};
              }
            }
          }
          if (this->needs_midway()) this->keep_midway(c, z, midway);
          SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
            const Profile<State>& profile = profiles[axis];
            const State lower =
                Kind == Reconstruction::plm ? midway - profile.above : midway + profile.below;
            faces.set(c, axis, marked(along_shock[axis], lower),
                      marked(along_shock[axis], midway + profile.above));
          }
        });
  }

 private:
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
      if (choice.abilities == Abilities::coupled)
        return sweep_launch<Muscl<Gas, plm, Abilities::coupled, Way>, many>();
      if (choice.abilities == Abilities::viscous)
        return sweep_launch<Muscl<Gas, plm, Abilities::viscous, Way>, many>();
    }
    return sweep_launch<Muscl<Gas, plm, Abilities::all, Way>, few>();
  });
}

}  // namespace squall
