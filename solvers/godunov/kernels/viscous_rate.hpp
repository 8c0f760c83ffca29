#pragma once

#include "solvers/godunov/kernels/watch.hpp"

namespace squall {

/// The rate at which viscosity and conduction change a primitive state, times the squared spacing
/// over the reference viscosity. It serves predictors, so it need not be conservative.
template <class Gas, class Cells>
SQUALL_INLINE auto viscous_rate(const GasJob& job, const Cells& cells) {
  using T = typename Gas::Real;
  using V = Lanes<T>;
  constexpr int dim = Gas::dimension;
  constexpr int heat = dim;
  const Transport<T>& transport = constants_of<T>(job).transport;
  // Velocity, then temperature.
  const auto diffused = [](const Cells& at) SQUALL_LAMBDA {
    return make_vec<dim + 1>([&](int v) SQUALL_LAMBDA {
      return v == heat ? at[Gas::last] * reciprocal(at[0]) : at[1 + v];
    });
  };
  const auto here = diffused(cells);

  Vec<Vec<V, dim + 1>, dim> gradient;
  Vec<V, dim + 1> second{};
  V divergence{};
  SQUALL_UNROLL for (int a = 0; a < dim; ++a) {
    const T aspect = by_aspect(job, a, T(1));
    const auto lower = diffused(cells.moved(a, -1));
    const auto upper = diffused(cells.moved(a, 1));
    gradient[a] = (T(0.5) * aspect) * (upper - lower);
    divergence += gradient[a][a];
    const auto bend = (aspect * aspect) * ((upper - here) + (lower - here));
    second = second + bend;
    // A third of the gradient of the divergence.
    second[a] += T(1.0 / 3) * bend[a];
    SQUALL_UNROLL for (int b = 0; b < dim; ++b) {
      if (b == a) continue;
      const auto across = [&](int side) SQUALL_LAMBDA {
        return cells.moved(a, side).moved(b, 1)[1 + b] - cells.moved(a, side).moved(b, -1)[1 + b];
      };
      second[a] += by_aspect(job, b, T(1.0 / 12) * aspect) * (across(1) - across(-1));
    }
  }

  const auto shear = [&](int a, int b) SQUALL_LAMBDA {
    return stress(a == b, gradient[a][b], gradient[b][a], divergence);
  };
  V dissipation{};
  SQUALL_UNROLL for (int a = 0; a < dim; ++a) {
    SQUALL_UNROLL for (int b = 0; b < dim; ++b) dissipation += shear(a, b) * gradient[a][b];
  }
  if (transport.sutherland_scale != 0) {
    SQUALL_UNROLL for (int a = 0; a < dim; ++a) {
      const V growth = viscosity_growth(transport, here[heat]) * gradient[a][heat];
      SQUALL_UNROLL for (int b = 0; b < dim; ++b) second[b] += growth * shear(a, b);
      second[heat] += growth * gradient[a][heat];
    }
  }

  const V viscosity = relative_viscosity(transport, here[heat]);
  const V kinematic = viscosity * reciprocal(cells[0]);
  Vec<V, Gas::count> rate{};
  SQUALL_UNROLL for (int a = 0; a < dim; ++a) rate[1 + a] = kinematic * second[a];
  rate[Gas::last] = gas_of<Gas>(job).gamma_minus_one * viscosity *
                    (dissipation + transport.conduction * second[heat]);
  return rate;
}

}  // namespace squall
