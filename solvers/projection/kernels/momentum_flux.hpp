// The flux of momentum through a face.
#pragma once

#include "solvers/projection/kernels/fluid_patch.hpp"

namespace squall {

/// Just enough to keep flow that the mesh does not resolve free of wiggles.
template <class T>
inline constexpr T usual_upwinding = 0.25;

/// Of four values in line, for a face whose velocity is 12 `outer`. They interpolate at fourth
/// order, with that share of third-order upwinding.
template <class V>
SQUALL_INLINE Vec<V, 4> advection_weights(V outer, Scalar<V> upwinding, V diffusion) {
  const V size = magnitude(outer);
  const V inner = 3 * upwinding * size + diffusion;
  return {
      {-upwinding * size - outer, 7 * outer + inner, 7 * outer - inner, upwinding * size - outer}};
}

/// Fluxes are over the spacing.
/// A face is named by its axis and by the cell above it: 0 for a cell's lower face, 1 for its
/// upper.
template <class T, int Dim>
class MomentumFlux {
  static constexpr int pressure = FluidPatch<T, Dim>::pressure;

 public:
  /// `eddy_variable` holds the eddy viscosity.
  SQUALL_INLINE MomentumFlux(const StageJob& job, const Vec<T, Dim>& per_spacing, int eddy_variable)
      : per_spacing_(per_spacing),
        of_velocity_(T(1.0 / 24) * per_spacing),
        of_ripple_(make_vec<Dim>(
            [&](int axis) SQUALL_LAMBDA { return static_cast<T>(job.lag / 48) * squared(axis); })),
        diffusion_(make_vec<Dim>(
            [&](int axis) SQUALL_LAMBDA { return static_cast<T>(job.viscosity) * squared(axis); })),
        eddies_(eddy_variable) {}

  /// The flux of any component is the sum of these times its four values in line with the face.
  template <bool HasEddies, class Around>
  [[nodiscard]] SQUALL_INLINE auto weights(const Around& around, int axis, int above) const {
    const auto at = [&](int variable, int cell)
                        SQUALL_LAMBDA { return around(variable, along(axis, above + cell)); };
    const auto ripple =
        (at(pressure, 1) - at(pressure, -2)) - 3 * (at(pressure, 0) - at(pressure, -1));
    // A twelfth of the velocity that the last projection made free of divergence.
    const auto outer =
        of_ripple_[axis] * ripple + of_velocity_[axis] * (at(axis, -1) + at(axis, 0));
    auto diffusion = diffusion_[axis] - decltype(outer){};
    if constexpr (HasEddies) diffusion += squared(axis) * eddy_viscosity(around, axis, above);
    return advection_weights(outer, usual_upwinding<T>, diffusion);
  }

  /// The rest of the eddies' flux. With a constant viscosity its divergence would vanish.
  template <class Around>
  [[nodiscard]] SQUALL_INLINE auto transposed(const Around& around, int axis, int above,
                                              int component) const {
    const auto at = [&](int cell, int aside) SQUALL_LAMBDA {
      return around(axis, shifted(along(axis, above + cell), component, aside));
    };
    const auto change = component == axis
                            ? at(0, 0) - at(-1, 0)
                            : T(0.25) * ((at(0, 1) - at(0, -1)) + (at(-1, 1) - at(-1, -1)));
    return -per_spacing_[axis] * per_spacing_[component] * eddy_viscosity(around, axis, above) *
           change;
  }

 private:
  [[nodiscard]] SQUALL_INLINE T squared(int axis) const {
    return per_spacing_[axis] * per_spacing_[axis];
  }

  template <class Around>
  [[nodiscard]] SQUALL_INLINE auto eddy_viscosity(const Around& around, int axis, int above) const {
    const auto mean =
        T(0.5) * (around(eddies_, along(axis, above - 1)) + around(eddies_, along(axis, above)));
    return greater(mean, decltype(mean){});
  }

  Vec<T, Dim> per_spacing_;
  Vec<T, Dim> of_velocity_;
  Vec<T, Dim> of_ripple_;
  Vec<T, Dim> diffusion_;
  int eddies_;
};

}  // namespace squall
