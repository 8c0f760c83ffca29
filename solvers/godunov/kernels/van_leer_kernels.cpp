#include "solvers/godunov/kernels/muscl.hpp"

namespace squall {
namespace {

/// With a reach of 3, the corners fill the last warp.
template <class Gas, int Reach>
using PredictorTeam = Team<typename Gas::Real, Gas::dimension, Reach + 1, Reach, Reach == 3>;

/// Half a first-order step of the patch and of the `Reach` layers that the corrector reads. Each
/// patch does its own, so that a step needs only one exchange of halos.
template <class GasType, int Reach, Abilities Can>
class FirstOrderHalfStep : public PatchScheme<GasType, PredictorTeam<GasType, Reach>> {
  using Base = PatchScheme<GasType, PredictorTeam<GasType, Reach>>;

 public:
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::T;
  static constexpr int loaded = Gas::count;
  static constexpr int face = Gas::count;
  static constexpr int flux = Gas::count;
  static constexpr int behind = 1;
  static constexpr int ahead = 0;
  using State = Vec<typename Base::V, Gas::count>;

  SQUALL_INLINE FirstOrderHalfStep(const UpdateJob& job, int number, const Crew& team,
                                   typename Base::Extra& extra, typename Base::Own& /*own*/)
      : Base(job, number, team, extra) {}

  static SQUALL_INLINE bool records() { return false; }

  template <class Planes, class Faces>
  SQUALL_INLINE void predict(const Planes& ring, int z, bool inside, Faces& faces) const {
    this->team_.all(Crew::grown(inside ? 1 : 0), [&](int c) SQUALL_LAMBDA {
      const State w = ring[z].get(c);
      SQUALL_UNROLL for (int axis = 0; axis < Gas::dimension; ++axis) faces.set(c, axis, w, w);
    });
  }

  template <int Axis>
  [[nodiscard]] SQUALL_INLINE State solve(const State& left, const State& right, int /*c*/,
                                          int /*z*/) const {
    return riemann_flux<Axis>(this->gas(),
                              Can == Abilities::plain ? RiemannSolver::hllc : this->job_.riemann,
                              left, right);
  }

  template <class Planes>
  static SQUALL_INLINE State recall(const Planes& ring, int c, int /*at*/, int z) {
    return ring[z].get(c);
  }

  SQUALL_INLINE void update(const State& w, int c, int /*at*/, int z, const State& net) const {
    const Gas gas = this->gas();
    const State later = gas.primitive(gas.conserved(w) + (T(0.5) * this->dt_dx_) * net);
    // A cold cell that a shock has just reached must hand on its own gas: if it handed on the
    // shocked gas of the half step, it would be left with less than no heat.
    const auto is_struck = (later[Gas::last] > 4 * w[Gas::last]) & (later[0] > T(1.01) * w[0]);
    const State kept = choose(Gas::is_positive(later) & (is_struck == 0), later, w);
    SQUALL_UNROLL for (int v = 0; v < Gas::count; ++v)
        store_result(this->work(this->job_.predicted, v, c, z), kept[v]);
  }
};

}  // namespace

template <>
SweepLaunch van_leer_predictor<this_target>(const KernelChoice& choice) {
  return for_gas(choice, [&]<class Gas>(Gas) {
    constexpr int resident = sizeof(typename Gas::Real) == 8 ? 1 : 2;
    if (choice.reconstruction == Reconstruction::ppm) {
      if constexpr (Gas::dimension == 3) {
        if (choice.abilities == Abilities::plain)
          return sweep_launch<FirstOrderHalfStep<Gas, 3, Abilities::plain>, 2>();
      }
      return sweep_launch<FirstOrderHalfStep<Gas, 3, Abilities::all>, resident>();
    }
    if constexpr (Gas::dimension > 1) {
      if (choice.abilities == Abilities::plain) {
        return sweep_launch<FirstOrderHalfStep<Gas, 2, Abilities::plain>, resident + 1>();
      }
    }
    return sweep_launch<FirstOrderHalfStep<Gas, 2, Abilities::all>, resident>();
  });
}

template <>
SweepLaunch van_leer_corrector<this_target>(const KernelChoice& choice) {
  return muscl_launch<Predictor::van_leer>(choice);
}

}  // namespace squall
