// Fills the regions outside the domain. But for slip walls, pressures are extrapolated, so a cell
// at a side feels the gradient across its inner face alone. What a side asks of a projection goes
// into the ghost of the normal velocity. So no other kernel needs to know of the sides.
#pragma once

#include "amr/kernels/limiter.hpp"
#include "solvers/projection/kernels/side_point.hpp"

namespace squall {

template <class T, int Dim>
struct GhostKernel : KernelShape<Dim == 3 ? 256 : 32> {
  using Job = GhostJob;
  using Threads = Group<GhostKernel::threads>;
  using Place = FluidPatch<T, Dim>;
  using Side = SidePoint<T, Dim>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const OuterRegion outer = job.regions[item];
    const Index direction = direction_of(outer.region);
    const bool is_face =
        direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2] ==
        1;
    if (!is_face) {
      if (job.fills_corners) fill_corner(job, outer);
      return;
    }
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      if (direction[axis] != 0) fill_face<axis>(job, item, outer, direction[axis]);
    });
  }

 private:
  /// Two cells inside a side, and two beyond it.
  struct Line {
    CellRef<const T> second;
    CellRef<const T> first;
    CellRef<T> near;
    CellRef<T> far;
  };

  template <int Axis>
  static SQUALL_INLINE void fill_face(const Job& job, int item, const OuterRegion& outer, int out) {
    const Place patch(job, outer.patch);
    const int face = 2 * Axis + (out > 0 ? 1 : 0);
    const Slab<const T> inside = patch.now();
    const Slab<T> halo = patch.halo(region_of(along(Axis, out)));
    const T* open = patch.weights(job.walls.flow);
    T top_signal = 0;
    T top_square = 0;
    Threads::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
      const Index cell =
          shifted(cell_on_face(2 * Axis, number), Axis, out > 0 ? patch_edge - 1 : 0);
      const Side side(job, patch.patch.location, face, cell);
      const Line line{inside.at(shifted(cell, Axis, -out)), inside.at(cell),
                      halo.at(shifted(cell, Axis, out)), halo.at(shifted(cell, Axis, 2 * out))};
      SQUALL_UNROLL for (int v = 0; v < Dim; ++v) {
        line.near[v] = side.reflect(v, line.first[v]);
        line.far[v] = side.reflect(v, line.second[v]);
      }
      SQUALL_UNROLL for (int v = Place::pressure; v <= Place::potential; ++v) {
        const T rise = line.first[v] - line.second[v];
        line.near[v] = side.is_mirror() ? line.first[v] : line.first[v] + rise;
        line.far[v] = side.is_mirror() ? line.second[v] : line.first[v] + 2 * rise;
      }
      if (job.ghosts == Ghosts::carried && side.holds_pressure())
        let_in<Axis>(job, side, line, patch.per_spacing[Axis]);
      if (job.mesh.variables > Dim + 2) fill_carried<Axis>(job, side, line);
      if (job.ghosts == Ghosts::state || job.ghosts == Ghosts::carried) return;
      impose<Axis>(job, side, line, patch.per_spacing[Axis]);
      if (patch.is_solid() || (open != nullptr && open[face * Place::cells + offset_of(cell)] == 0))
        return;
      T signal = 0;
      T square = 0;
      SQUALL_UNROLL for (int v = 0; v < Dim; ++v) {
        const auto speed = static_cast<T>(side.velocity(v) / job.speed_unit);
        signal += patch.per_spacing[v] * magnitude(side.velocity(v));
        square += speed * speed;
      }
      top_signal = greater(top_signal, signal);
      top_square = greater(top_square, square);
    });
    if (job.tally.words == nullptr) return;
    tally_maximum(job.tally, item, Seen::signal, Lanes<T>{} + top_signal);
    tally_maximum(job.tally, item, Seen::squared_speed, Lanes<T>{} + top_square);
  }

  /// Viscosity evens out what the flow brings in, so the change sets in with the cell's Reynolds
  /// number. A sudden one would keep a flow from settling.
  template <int Axis>
  static SQUALL_INLINE void let_in(const Job& job, const Side& side, const Line& line,
                                   T per_spacing) {
    const T backflow = -side.outward() * line.first[Axis];
    if (backflow <= 0) return;
    const T share = backflow / (backflow + 2 * static_cast<T>(job.viscosity) * per_spacing);
    SQUALL_UNROLL for (int v = 0; v < Dim; ++v) {
      // Through an opening, a peak in the first cell would feed on its own image.
      T outer = minmod(line.first[v], line.second[v]);
      if (side.is_outlet()) outer = v == Axis ? 0 : side.outer_velocity(v);
      line.near[v] += share * (outer - line.near[v]);
      line.far[v] += share * (outer - line.far[v]);
    }
  }

  template <int Axis>
  static SQUALL_INLINE void fill_carried(const Job& job, const Side& side, const Line& line) {
    const T across = side.holds_pressure() ? line.first[Axis] : side.velocity(Axis);
    if (job.variables.has_eddies) {
      // No eddy reaches a wall.
      const int v = job.variables.eddy_viscosity();
      line.far[v] = line.near[v] =
          side.fixes(1 - Axis % 2) && across == 0 ? -line.first[v] : line.first[v];
    }
    for (int number = 0; number < job.variables.scalars; ++number) {
      const int v = job.variables.scalar(number);
      line.far[v] = line.near[v] =
          across * side.outward() < 0 ? side.scalar(number) : line.first[v];
    }
  }

  template <int Axis>
  static SQUALL_INLINE void impose(const Job& job, const Side& side, const Line& line,
                                   T per_spacing) {
    const Projection& projection = job.projection;
    const auto lag = static_cast<T>(projection.lag);
    const T per_outward = side.outward() * per_spacing;
    const bool is_solved = job.ghosts == Ghosts::projected;
    const T potential = is_solved ? line.first[Place::potential] : 0;
    const T impulse = potential - lag * line.first[Place::pressure];
    T across = side.velocity(Axis);
    T ghost_impulse = impulse;
    if (side.holds_pressure()) {
      const double old_pressure =
          projection.has_old_pressure ? side.pressure(projection.old_time) : 0;
      const double side_impulse =
          projection.dt * (side.pressure(projection.new_time) - old_pressure);
      across = line.first[Axis] -
               2 * per_outward *
                   (static_cast<T>(projection.lag * old_pressure + side_impulse) - potential);
      ghost_impulse = 2 * static_cast<T>(side_impulse) - impulse;
    }
    if (is_solved) {
      across += per_outward * (line.near[Place::potential] - potential);
      if (lag > 0) line.near[Place::pressure] = (line.near[Place::potential] - ghost_impulse) / lag;
    }
    line.near[Axis] = 2 * across - line.first[Axis];
  }

  /// At an edge or corner, each side acts in turn on one cell inside.
  static SQUALL_RARE void fill_corner(const Job& job, OuterRegion outer) {
    const Place patch(job, outer.patch);
    const Index direction = direction_of(outer.region);
    const CellBox box = region_cells(direction, Dim, job.mesh.halo_depth);
    Threads::each(
        box.extent[0], box.extent[1], box.extent[2], [&](int x, int y, int z) SQUALL_LAMBDA {
          const Index cell{box.lower[0] + x, box.lower[1] + y, box.lower[2] + z};
          Index image = cell;
          for (int axis = 0; axis < Dim; ++axis) {
            if (patch.ends(axis, direction[axis]))
              image[axis] = (direction[axis] > 0 ? 2 * patch_edge : 0) - 1 - cell[axis];
          }
          const CellRef<const T> from = patch.cell(image);
          const CellRef<T> to = patch.halo(outer.region).at(cell);
          for (int v = 0; v < job.mesh.variables; ++v) to[v] = from[v];
          SQUALL_ROLLED for (int axis = 0; axis < Dim; ++axis) {
            if (image[axis] == cell[axis]) continue;
            const Side side(job, patch.patch.location, 2 * axis + (direction[axis] > 0 ? 1 : 0),
                            image);
            for (int v = 0; v < Dim; ++v) to[v] = side.reflect(v, to[v]);
            if (side.is_mirror()) continue;
            const int edge = direction[axis] > 0 ? patch_edge - 1 : 0;
            const CellRef<const T> first = patch.cell(shifted(image, axis, edge - image[axis]));
            const CellRef<const T> second =
                patch.cell(shifted(image, axis, edge - direction[axis] - image[axis]));
            for (int v = Place::pressure; v <= Place::potential; ++v) {
              to[v] += direction[axis] * (cell[axis] - image[axis]) * (first[v] - second[v]);
            }
          }
        });
  }
};

}  // namespace squall
