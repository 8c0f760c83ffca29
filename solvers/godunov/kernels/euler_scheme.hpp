// The stages that the three schemes share: all but their way to the states on the faces.
#pragma once

#include "solvers/gas/reconstruction.hpp"
#include "solvers/gas/riemann.hpp"
#include "solvers/godunov/kernels/patch_scheme.hpp"
#include "solvers/godunov/kernels/viscous_rate.hpp"

namespace squall {

template <class GasType, class CrewType, Reconstruction Kind, Abilities Can, Signal PlainSignal>
class EulerScheme : public PatchScheme<GasType, CrewType> {
  using Base = PatchScheme<GasType, CrewType>;

 public:
  using Base::dim;
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::T;
  using typename Base::V;
  static constexpr int count = Gas::count;
  static constexpr int loaded = count;
  static constexpr int face = count;
  static constexpr int flux = count;
  static constexpr bool is_plain = Can == Abilities::plain;
  using State = Vec<V, count>;

  SQUALL_INLINE EulerScheme(const UpdateJob& job, int number, const Crew& team,
                            typename Base::Extra& extra)
      : Base(job, number, team, extra) {
    if (Can > Abilities::scalars && job.walled_sides != 0) {
      SQUALL_UNROLL for (int side = 0; side < 2 * dim; ++side) {
        if (this->access().ends(side / 2, side % 2 == 0 ? -1 : 1))
          walled_faces_ |= job.walled_sides & 1 << side;
      }
    }
  }

  template <int Axis>
  [[nodiscard]] SQUALL_INLINE State solve(State left, State right, int c, int z) const {
    if (Can > Abilities::scalars && (walled_faces_ >> 2 * Axis & 3) != 0) {
      reflect<Axis>(2 * Axis, c, z, right, left);
      reflect<Axis>(2 * Axis + 1, c, z, left, right);
    }
    const State f = shock_safe_flux<Axis>(this->gas(), riemann(), left, right);
    if (!is_plain && this->job_.mass_fluxes.data != nullptr)
      store_result(this->mass_flux(Axis, c, z), f[0]);
    if (has_sources() && this->job_.falling_mass.data != nullptr)
      store_result(this->work(this->job_.falling_mass, Axis, c, z), f[0]);
    if (!is_plain) this->template keep<Axis>(f, c, z);
    return f;
  }

  template <class Planes>
  [[nodiscard]] SQUALL_INLINE State recall(const Planes& /*ring*/, int /*c*/, int at,
                                           int /*z*/) const {
    return make_vec<count>([&](int v) SQUALL_LAMBDA { return load_result(this->now(v, at)); });
  }

  SQUALL_INLINE void update(const State& old, int /*c*/, int at, int /*z*/, const State& net) {
    const State u = old + this->dt_dx_ * net;
    SQUALL_UNROLL for (int v = 0; v < count; ++v) store_result(this->next(v, at), u[v]);
    // The viscous sweep looks at the result.
    if constexpr (Can == Abilities::viscous) return;
    if (any(watch_.observe(this->job_, this->gas().primitive(u), this->extra_.level)))
        [[unlikely]] {
      report_trouble(this->job_, this->patch_number());
    }
  }

  SQUALL_INLINE void finish() const { watch_.report(this->job_); }

 protected:
  [[nodiscard]] SQUALL_INLINE RiemannSolver riemann() const {
    return Can == Abilities::all ? this->job_.riemann : RiemannSolver::hllc;
  }
  [[nodiscard]] SQUALL_INLINE Slopes slopes() const {
    return Can == Abilities::all ? Slopes{this->job_.limiter, this->job_.first_order}
                                 : Slopes{Limiter::mc, false};
  }
  [[nodiscard]] SQUALL_INLINE bool needs_midway() const { return is_viscous() || has_sources(); }
  [[nodiscard]] SQUALL_INLINE bool is_viscous() const {
    return Can == Abilities::viscous || (Can == Abilities::all && this->job_.viscosity_over_dx > 0);
  }

  /// Whether a strong shock crosses the cell along `axis`: the gas is squeezed, and the pressure
  /// changes by over a factor.
  template <class Cells>
  static SQUALL_INLINE auto is_shocked(const Cells& cells, int axis) {
    constexpr T factor = 1.5;
    const Cells lower = cells.moved(axis, -1);
    const Cells upper = cells.moved(axis, 1);
    const V before = lower[Gas::last];
    const V after = upper[Gas::last];
    return (upper[1 + axis] < lower[1 + axis]) &
           (magnitude(after - before) > (factor - 1) / (factor + 1) * (after + before));
  }

  /// For each axis, whether its faces lie along a shock.
  template <class Cells>
  static SQUALL_INLINE auto along_shocks(const Cells& cells) {
    const auto shocked =
        make_vec<dim>([&](int axis) SQUALL_LAMBDA { return is_shocked(cells, axis); });
    return make_vec<dim>([&](int axis) SQUALL_LAMBDA {
      using Mask = decltype(V{} > 0);
      Mask along = V{} > 0;
      SQUALL_UNROLL for (int other = 1; other < dim; ++other) along |=
          shocked[(axis + other) % dim];
      return along;
    });
  }

  /// Parabolas ring behind slow shocks, so shocks get lines.
  template <class Cells>
  [[nodiscard]] SQUALL_INLINE Profile<State> profile(const Cells& cells, int axis) const {
    const auto at = [&](int offset) SQUALL_LAMBDA { return cells.along(axis, offset); };
    Profile<State> result = reconstruct<Kind>(slopes(), at);
    if constexpr (Kind == Reconstruction::ppm) {
      if (const auto shocked = is_shocked(cells, axis); any(shocked)) [[unlikely]] {
        const Profile<State> line = reconstruct<Reconstruction::plm>({Limiter::mc, false}, at);
        result = {choose(shocked, line.below, result.below),
                  choose(shocked, line.above, result.above)};
      }
    }
    return result;
  }

  /// The primitive state half a step later, by the Euler equations. `changes` are half the changes
  /// across the cell.
  [[nodiscard]] SQUALL_INLINE State evolved(const State& w, const Vec<State, dim>& changes) const {
    const V volume = reciprocal(w[0]);
    V divergence = changes[0][1];
    SQUALL_UNROLL for (int axis = 1; axis < dim; ++axis) divergence +=
        this->aspect(axis) * changes[axis][1 + axis];
    State rate;
    rate[0] = w[0] * divergence;
    rate[Gas::last] = this->gas().gamma * w[Gas::last] * divergence;
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      rate[1 + axis] = by_aspect(this->job_, axis, volume) * changes[axis][Gas::last];
    }
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      rate = rate + by_aspect(this->job_, axis, w[1 + axis]) * changes[axis];
    }
    return w - this->dt_dx_ * rate;
  }

  [[nodiscard]] SQUALL_INLINE bool has_sources() const {
    return (Can == Abilities::sources || Can == Abilities::all) && this->job_.has_sources;
  }

  /// These two give what is added to the primitive state in half a step.
  template <class Cells>
  [[nodiscard]] SQUALL_INLINE State by_sources(const Cells& cells) const {
    return make_vec<count>([&](int v) SQUALL_LAMBDA {
      return load_result(
          this->work(this->job_.midway, v, cells.c, lesser(cells.z, int{patch_edge})));
    });
  }
  template <class Cells>
  [[nodiscard]] SQUALL_INLINE State by_viscosity(const Cells& cells) const {
    const T scale = T(0.5) * this->dt_dx_ * viscosity_over_dx<T>(this->job_, this->extra_.level);
    return scale * viscous_rate<Gas>(this->job_, cells);
  }

  /// A line misses a curved pressure on both faces by a twelfth of its second difference. Where
  /// levels meet, that would stir an atmosphere at rest, whose curvature follows from the slopes.
  /// This is at most a third of the pressure's change towards a face.
  [[nodiscard]] SQUALL_INLINE V sag(const State& w, const Profile<State>& line) const {
    if (Kind == Reconstruction::ppm || !has_sources()) return V{};
    return T(1.0 / 3) * line.above[Gas::last] * line.above[0] * reciprocal(w[0]);
  }

  SQUALL_INLINE void keep_midway(int c, int z, State w) const {
    if (this->team_.is_spare()) return;
    w[Gas::last] *= reciprocal(w[0]);
    SQUALL_UNROLL for (int v = 0; v < count; ++v)
        store_result(this->work(this->job_.midway, v, c, z), w[v]);
  }

 private:
  /// Halos at heated walls and under gravity are no mirror images. So wherever the patch's face
  /// `side` is solid, the state outside is made one, and nothing but pressure acts there.
  template <int Axis>
  SQUALL_INLINE void reflect(int side, int c, int z, const State& inside, State& outside) const {
    if ((walled_faces_ >> side & 1) == 0) return;
    const int place = side % 2 * patch_edge;
    V is_wall{};
    for (int i = 0; i < lanes_in<V>; ++i) {
      const Index at{(c + i) % Crew::pitch - Crew::rim, (c + i) / Crew::pitch - Crew::y_rim, z};
      const int a = at[Axis == 0 ? 1 : 0];
      if (at[Axis] != place || a < 0 || a >= (dim > 1 ? patch_edge : 1)) continue;
      const std::uint8_t* solid = this->job_.solid_cells;
      const bool is_open =
          solid != nullptr && solid[solid_cell(dim, this->patch_number(), side,
                                               a + patch_edge * at[Axis == 2 ? 1 : 2])] == 0;
      set_lane(is_wall, i, is_open ? T(0) : T(1));
    }
    State image = inside;
    image[1 + Axis] = -image[1 + Axis];
    outside = choose(is_wall > 0, image, outside);
  }

  int walled_faces_ = 0;
  Watch<Gas, V, is_plain ? PlainSignal : Signal::as_job_says> watch_;
};

}  // namespace squall
