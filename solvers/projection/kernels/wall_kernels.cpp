// The projection method near a body. The pressure's equation takes the open part of each face, so
// nothing crosses a wall. Transport is by differences, which a cell's size does not enter.
#include "solvers/projection/kernels/correction.hpp"
#include "solvers/projection/kernels/momentum_flux.hpp"
#include "solvers/projection/kernels/scalar_transport.hpp"
#include "solvers/projection/kernels/wall_loads.hpp"
#include "solvers/projection/kernels/wall_shear_flux.hpp"
#include "solvers/projection/kernels/wall_weights.hpp"

namespace squall {
namespace {

template <class T, int Dim>
struct WallStageKernel : WallShape<T, Dim> {
  using Job = NearWall<StageJob>;
  using Cell = WallCellView<T, Dim>;
  using Place = FluidPatch<T, Dim>;
  using Velocity = Vec<T, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, Slabs<T>& slabs) {
    WallStageKernel::each_cell(job, item, slabs, [&](const Cell& cell) SQUALL_LAMBDA {
      if (cell.is_solid()) {
        SQUALL_UNROLL for (int v = 0; v < Dim; ++v) cell.next(v) = 0;
      } else {
        update(job, cell);
      }
    });
  }

 private:
  static SQUALL_INLINE void update(const Job& job, const Cell& cell) {
    const Place& patch = cell.patch;
    const auto dt = static_cast<T>(job.dt);
    const T per_mass = 1 / cell.friction(WeightBlocks::mass(Dim));
    const bool is_pinned = cell.is_pinned();
    Velocity carried{};
    Velocity rubbed{};
    Velocity gradient;
    Velocity inertia;
    T passing = 0;
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      const WallLine<T, Dim> line = cell.line(axis);
      gradient[axis] = line.gradient(Place::pressure, 0);
      inertia[axis] = T(0.5) * (line.open(0) + line.open(1));
      if (is_pinned) return;
      SQUALL_UNROLL for (int face = 0; face < 2; ++face) {
        if (line.open(face) == 0) continue;
        const T flux = line.per_spacing() * velocity_across(job, line, face);
        passing += T(0.5) * line.open(face) * magnitude(flux);
        carried = carried +
                  (face == 0 ? 1 : -1) * line.open(face) * carried_excess(job, line, face, flux);
        const T link = per_mass * cell.friction(2 * axis + face) * viscosity(job, line, face) *
                       line.per_spacing();
        rubbed = rubbed + (face == 0 ? -link : link) * make_vec<Dim>([&](int v) SQUALL_LAMBDA {
                            return line.slope(v, face);
                          });
      }
    });
    // A component has the inertia with which it feels the pressure, or else energy would grow; but
    // at least that of what passes in a step.
    const Velocity rate = make_vec<Dim>([&](int v) SQUALL_LAMBDA {
      const T mass = greater(inertia[v], static_cast<T>(job.whole_dt) * passing);
      return rubbed[v] + (mass > 0 ? carried[v] / mass : 0);
    });
    // The wall's drag may be as stiff as it likes.
    const T damping = 1 / (1 + dt * static_cast<T>(job.viscosity) * per_mass *
                                   cell.friction(WeightBlocks::sink(Dim)));
    const T* base = patch.in(job.base) + cell.offset;
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      const auto of = [&](const VectorField& field) SQUALL_LAMBDA {
        return field[axis].first != nullptr ? patch.in(field[axis])[cell.offset] : 0;
      };
      const T push = static_cast<T>(job.uniform_force[axis]) + of(job.force) + of(job.rough_force) +
                     static_cast<T>(job.friction_weight) * of(job.friction);
      const T velocity =
          is_pinned
              ? 0
              : damping * (base[axis * Place::cells] + dt * (rate[axis] + push - gradient[axis]));
      cell.next(axis) =
          job.is_last ? velocity + static_cast<T>(job.lag) * gradient[axis] : velocity;
    });
  }

  static SQUALL_INLINE T viscosity(const Job& job, const WallLine<T, Dim>& line, int face) {
    const T eddies = job.variables.has_eddies
                         ? greater(line.mean(job.variables.eddy_viscosity(), face), T{0})
                         : 0;
    return static_cast<T>(job.viscosity) + eddies;
  }

  static SQUALL_INLINE T velocity_across(const Job& job, const WallLine<T, Dim>& line, int face) {
    constexpr int pressure = Place::pressure;
    if (line.is_side(face)) return line.velocity(face);
    const T between_cells =
        T(0.5) * (line.gradient(pressure, face - 1) + line.gradient(pressure, face));
    return line.velocity(face) +
           static_cast<T>(job.lag) * (between_cells - line.slope(pressure, face));
  }

  /// What `flux` carries through an open face of the velocity less the cell's own.
  static SQUALL_INLINE Velocity carried_excess(const Job& job, const WallLine<T, Dim>& line,
                                               int face, T flux) {
    const bool has_lower = line.open(face - 1) > 0;
    const bool has_upper = line.open(face + 1) > 0;
    Vec<T, 4> weights{};
    if (flux > 0 ? has_lower : has_upper) {
      weights = advection_weights(flux / 12, has_lower && has_upper ? usual_upwinding<T> : 1, T{0});
    } else {
      // Central where viscosity keeps that free of wiggles.
      const T diffusion =
          static_cast<T>(job.molecular_viscosity) * line.per_spacing() * line.per_spacing();
      const T damping = greater(T(0.5) * magnitude(flux) - diffusion, T{0});
      weights = {{0, T(0.5) * flux + damping, T(0.5) * flux - damping, 0}};
    }
    return make_vec<Dim>([&](int v) SQUALL_LAMBDA {
      const auto term = [&](int i) SQUALL_LAMBDA {
        return weights[i] * (line.at(v, face + i - 2) - line.at(v, 0));
      };
      return (has_lower ? term(0) : 0) + term(1) + term(2) + (has_upper ? term(3) : 0);
    });
  }
};

/// Of the velocity that `across(face)` gives on the open faces of a line.
template <class T, int Dim, class Across>
SQUALL_INLINE T outflow(const WallLine<T, Dim>& line, Across across) {
  const auto through = [&](int face) SQUALL_LAMBDA {
    return line.open(face) > 0 ? line.open(face) * across(face) : 0;
  };
  return line.per_spacing() * (through(1) - through(0));
}

template <class T, int Dim>
struct WallDivergenceKernel : WallShape<T, Dim> {
  using Job = NearWall<DivergenceJob>;

  static SQUALL_INLINE void run(const Job& job, int item, Slabs<T>& slabs) {
    WallDivergenceKernel::each_cell(
        job, item, slabs, [&](const WallCellView<T, Dim>& cell) SQUALL_LAMBDA {
          T inflow = 0;
          if (!cell.is_solid()) {
            for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
              const WallLine<T, Dim> line = cell.line(axis);
              inflow -= outflow(line, [&](int face) SQUALL_LAMBDA { return line.velocity(face); });
            });
          }
          cell.patch.in(job.result)[cell.offset] = inflow;
        });
  }
};

template <class T, int Dim>
struct WallCorrectionKernel : WallShape<T, Dim> {
  using Job = NearWall<CorrectionJob>;
  using Cell = WallCellView<T, Dim>;
  using Place = FluidPatch<T, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, Slabs<T>& slabs) {
    CorrectionWatch<T, Dim, T> watch(job);
    WallCorrectionKernel::each_cell(job, item, slabs, [&](const Cell& cell) SQUALL_LAMBDA {
      if (cell.is_solid()) {
        SQUALL_UNROLL for (int v = 0; v <= Place::potential; ++v) cell.next(v) = 0;
      } else {
        correct(job, cell, watch);
      }
    });
    watch.report(job, Place(job, job.patches[item / WallCorrectionKernel::planes]), item);
  }

 private:
  static SQUALL_INLINE void correct(const Job& job, const Cell& cell,
                                    CorrectionWatch<T, Dim, T>& watch) {
    const PressureUpdate<T> update(job);
    const T* base = cell.patch.in(job.base) + cell.offset;
    const T drag =
        static_cast<T>(job.projection.dt * job.viscosity) * cell.friction(WeightBlocks::sink(Dim));
    Vec<T, Dim> velocity;
    T divergence = 0;
    T removed = 0;
    T passing = 0;
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      const WallLine<T, Dim> line = cell.line(axis);
      const auto across = [&](int face) SQUALL_LAMBDA {
        return line.velocity(face) - line.slope(Place::potential, face);
      };
      divergence += outflow(line, across);
      passing += outflow(line, [&](int face) SQUALL_LAMBDA {
        return (face == 0 ? T(-0.5) : T(0.5)) * magnitude(across(face));
      });
      removed += outflow(line, [&](int face) SQUALL_LAMBDA {
        return update.impulse(line.slope(Place::potential, face),
                              line.slope(Place::pressure, face));
      });
      // The wall holds back its part of the new impulse, as it did of the rest.
      const T gradient = line.gradient(Place::potential, 0);
      const T held_back =
          drag / (1 + drag) * update.impulse(gradient, line.gradient(Place::pressure, 0));
      velocity[axis] = cell.next(axis) =
          cell.is_pinned() ? 0 : line.at(axis, 0) - gradient + held_back;
    });
    watch.observe(cell.patch, velocity,
                  make_vec<Dim>([&](int v) SQUALL_LAMBDA { return base[v * Place::cells]; }),
                  divergence, true);
    watch.observe_signal(passing / cell.capacity());
    const auto pressures = update.pressures(cell.own(Place::potential), cell.own(Place::pressure),
                                            removed, base[Place::potential * Place::cells]);
    cell.next(Place::pressure) = pressures[0];
    cell.next(Place::potential) = pressures[1];
  }
};

template <class T, int Dim>
struct WallScalarKernel : WallShape<T, Dim> {
  using Job = NearWall<ScalarJob>;

  static SQUALL_INLINE void run(const Job& job, int item, Slabs<T>& slabs) {
    WallScalarKernel::each_cell(
        job, item, slabs, [&](const WallCellView<T, Dim>& cell) SQUALL_LAMBDA {
          const int v = job.variable;
          if (cell.is_solid()) {
            cell.next(v) = 0;
            return;
          }
          T leaving = 0;
          for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
            const WallLine<T, Dim> line = cell.line(axis);
            leaving += outflow(line, [&](int face) SQUALL_LAMBDA {
              const T across = *face_velocity<T, Dim>(job.faces, cell.patch.patch.slot(), axis,
                                                      shifted(cell.index, axis, face)) +
                               line.shear_velocity(face);
              // A cell behind a wall is taken for the one before it, which leaves that no slope.
              const auto around = [&](int /*variable*/, const Index& by) SQUALL_LAMBDA {
                const int i = by[axis];
                if (i == face - 2 && line.open(face - 1) == 0) return line.at(v, face - 1);
                return i == face + 1 && line.open(face + 1) == 0 ? line.at(v, face) : line.at(v, i);
              };
              // Less the cell's own value, so that what divergence is left cannot swamp a small
              // cell.
              return scalar_flux(across, around, v, axis, face) -
                     (cell.capacity() < 1 ? across * line.at(v, 0) : 0);
            });
          });
          const T value = cell.own(v) - static_cast<T>(job.dt) * leaving / cell.capacity();
          const T base = cell.patch.in(job.base)[v * cell.cells + cell.offset];
          cell.next(v) = value + static_cast<T>(job.base_weight) * (base - value);
        });
  }
};

}  // namespace

template <>
WallKernels wall_kernels<this_target>(const FluidChoice& choice) {
  return for_fluid(choice, []<class T, int Dim>(T, Constant<Dim>) {
    return WallKernels{launch<WeighKernel<T, Dim>>,
                       launch<ShearFluxKernel<T, Dim>>,
                       launch<WallStageKernel<T, Dim>>,
                       launch<WallDivergenceKernel<T, Dim>>,
                       launch<WallCorrectionKernel<T, Dim>>,
                       launch<WallScalarKernel<T, Dim>>,
                       launch<LoadKernel<T, Dim>>};
  });
}

}  // namespace squall
