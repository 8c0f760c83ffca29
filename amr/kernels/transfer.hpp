// Moves data between patches, levels and messages.
#pragma once

#include <cstring>

#include "amr/kernels/access.hpp"
#include "amr/kernels/limiter.hpp"
#include "amr/transfer_job.hpp"

namespace squall {

/// `Physics` gives `Real`, `dimension`, the `count` of its variables, and `resembles(child,
/// parent)`, which says whether an interpolated state is fit for use. Further stored
/// variables are the first one times a fraction, but for the last `Smooth`: those need no limiter,
/// and do not change within a step. Or else `Physics` brings an `Interpolation` of its own.
template <class Physics, int Smooth = 0>
struct TransferKernel : KernelShape<32, NoScratch, 4> {
  using Job = TransferJob;
  using T = typename Physics::Real;
  using State = Vec<T, Physics::count>;
  using Threads = Group<threads>;
  static constexpr int dim = Physics::dimension;
  static constexpr int count = Physics::count;

  static SQUALL_INLINE void run(const Job& job, int item, Scratch& /*scratch*/) {
    using Kind = Transfer::Kind;
    const Transfer transfer = job.transfers[item];
    const int variables = job.mesh.variables;
    const Index extent = widen(transfer.extent);
    const bool is_excerpt = transfer.kind == Kind::excerpt;
    Slab<T> to = block_slab(static_cast<T*>(job.targets), transfer.target, variables,
                            {{}, is_excerpt ? extent : widen(transfer.block)});
    to.origin = to.at(widen(transfer.to)).first;

    if (transfer.kind == Kind::unpack || is_excerpt) {
      Slab<const T> from = block_slab(static_cast<const T*>(job.mesh.side_store), transfer.source,
                                      variables, {{}, is_excerpt ? widen(transfer.block) : extent});
      if (is_excerpt) from.origin = from.at(widen(transfer.from)).first;
      return copy(from, to, extent, variables);
    }
    const PatchAccess<T> source{job.mesh, job.mesh.patches[transfer.source], dim};
    if (transfer.kind == Kind::mean_flux) return mean_flux(source, transfer.face, to, extent);
    if (transfer.kind == Kind::interpolate) {
      if constexpr (requires { typename Physics::Interpolation; }) {
        return Physics::Interpolation::fill(Threads{}, source, widen(transfer.from), to, extent);
      } else {
        return interpolate(source, widen(transfer.from), to, extent);
      }
    }
    Slab<const T> from = source.now();
    from.origin = from.at(widen(transfer.from)).first;
    if (transfer.kind == Kind::copy) return copy(from, to, extent, variables);
    average<dim>(from, to, extent, variables);
  }

 private:
  static SQUALL_INLINE Index widen(const std::array<std::uint8_t, 3>& index) {
    return {index[0], index[1], index[2]};
  }

  /// Calls `f(first, size)` for the physics' own variables together, then for each further one.
  template <class F>
  static SQUALL_INLINE void each_group(int variables, F f) {
    f(0, Constant<count>{});
    for (int variable = count; variable < variables; ++variable) f(variable, Constant<1>{});
  }

  /// The mean over two cells along each of the first `Axes` axes; in pairs, which keeps a uniform
  /// state exactly.
  template <int Axes, int N, class U>
  static SQUALL_INLINE Vec<T, N> mean(const Slab<U>& from, Index cell) {
    if constexpr (Axes == 0) {
      return from.at(cell).template get<N>();
    } else {
      cell[Axes - 1] *= 2;
      const Vec<T, N> lower = mean<Axes - 1, N>(from, cell);
      ++cell[Axes - 1];
      return T(0.5) * (lower + mean<Axes - 1, N>(from, cell));
    }
  }

  template <int Axes>
  static SQUALL_INLINE void average(const Slab<const T>& from, const Slab<T>& to,
                                    const Index& extent, int variables) {
    each_group(variables, [&](int first, auto size) SQUALL_LAMBDA {
      Threads::each(extent[0], extent[1], extent[2], [&](int x, int y, int z) SQUALL_LAMBDA {
        to.from_variable(first).at(x, y, z).set(
            mean<Axes, decltype(size)::value>(from.from_variable(first), {x, y, z}));
      });
    });
  }

  /// A GPU's threads take a cell each. A CPU moves whole rows, of the lengths that halos have.
  template <int Length = patch_edge>
  static SQUALL_INLINE void copy(const Slab<const T>& from, const Slab<T>& to, const Index& extent,
                                 int variables) {
    if constexpr (this_target == Target::gpu || Length == 1) {
      average<0>(from, to, extent, variables);
    } else {
      if (extent[0] != Length) return copy<Length / 2>(from, to, extent, variables);
      Threads::each(extent[1], extent[2], variables, [&](int y, int z, int v) SQUALL_LAMBDA {
        std::memcpy(&to.at(0, y, z)[v], &from.at(0, y, z)[v], Length * sizeof(T));
      });
    }
  }

  static SQUALL_INLINE void mean_flux(const PatchAccess<T>& source, int face, const Slab<T>& to,
                                      const Index& extent) {
    each_group(source.mesh.variables, [&](int first, auto size) SQUALL_LAMBDA {
      Threads::each(extent[0], extent[1], 1, [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
        const auto in_turn = [&](int turn) SQUALL_LAMBDA {
          const Slab<T> fluxes{&source.flux(face, turn, 0)[first], patch_edge, 0,
                               cells_on_face(dim)};
          return mean<dim - 1, decltype(size)::value>(fluxes, {a, b, 0});
        };
        to.from_variable(first).at(a, b, 0).set(T(0.5) *
                                                (in_turn(0) + in_turn(source.level().turns - 1)));
      });
    });
  }

  static SQUALL_INLINE Index child_cell(const Index& eldest, int which) {
    return {eldest[0] + (which & 1), eldest[1] + (which >> 1 & 1), eldest[2] + (which >> 2)};
  }

  template <class Value>
  static SQUALL_INLINE Value child_offset(const Vec<Value, dim>& offsets, int which) {
    Value sum{};
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      sum = (which >> axis & 1) != 0 ? sum + offsets[axis] : sum - offsets[axis];
    }
    return sum;
  }

  /// Keeps the children's fractions within the range around their parent, and their sum exact. The
  /// children's first variable is in place.
  static SQUALL_INLINE void interpolate_fractions(const PatchAccess<T>& source, const Index& cell,
                                                  const Slab<T>& to, const Index& eldest) {
    const auto elapsed = static_cast<T>(source.level().elapsed);
    const CellRef<const T> now = source.now().at(cell);
    const auto at_time = [&](int v) SQUALL_LAMBDA {
      return elapsed > 0 ? now[v] + elapsed * (source.next().at(cell)[v] - now[v]) : now[v];
    };
    const auto masses = make_vec<1 << dim>(
        [&](int which) SQUALL_LAMBDA { return to.at(child_cell(eldest, which))[0]; });
    for (int v = count; v < source.mesh.variables - Smooth; ++v) {
      const T start = now[v] / now[0];
      const T center = at_time(v) / at_time(0);
      T least = lesser(start, center);
      T most = greater(start, center);
      const auto offsets = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
        const auto beside = [&](int step) SQUALL_LAMBDA {
          const CellRef<const T> state = source.cell(shifted(cell, axis, step));
          const T fraction = state[v] / state[0];
          least = lesser(least, fraction);
          most = greater(most, fraction);
          return fraction;
        };
        return T(0.5) * half_central_slope(start - beside(-1), beside(1) - start);
      });
      T drift = 0;
      for (int which = 0; which < 1 << dim; ++which)
        drift += masses[which] * child_offset(offsets, which);
      drift /= at_time(0) * (1 << dim);
      T scale = 1;
      for (int which = 0; which < 1 << dim; ++which) {
        const T offset = child_offset(offsets, which) - drift;
        const T room = offset > 0 ? most - center : center - least;
        if (scale * magnitude(offset) > room) scale = room / magnitude(offset);
      }
      for (int which = 0; which < 1 << dim; ++which) {
        to.at(child_cell(eldest, which))[v] =
            masses[which] * (center + scale * (child_offset(offsets, which) - drift));
      }
    }
  }

  static SQUALL_INLINE void interpolate_smooth(const PatchAccess<T>& source, const Index& cell,
                                               const Slab<T>& to, const Index& eldest) {
    for (int v = source.mesh.variables - Smooth; v < source.mesh.variables; ++v) {
      const auto offsets = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
        return T(0.125) *
               (source.cell(shifted(cell, axis, 1))[v] - source.cell(shifted(cell, axis, -1))[v]);
      });
      const T center = source.now().at(cell)[v];
      SQUALL_UNROLL for (int which = 0; which < 1 << dim; ++which) {
        to.at(child_cell(eldest, which))[v] = center + child_offset(offsets, which);
      }
    }
  }

  /// Conservative and second order. Slopes come from the start of the coarse step, whose halo is
  /// still in place; the mean is interpolated in time.
  static SQUALL_INLINE void interpolate(const PatchAccess<T>& source, const Index& first,
                                        const Slab<T>& to, const Index& extent) {
    const auto elapsed = static_cast<T>(source.level().elapsed);
    const Slab<const T> now = source.now();
    const Slab<T> next = source.next();
    const auto half = [&](int axis) SQUALL_LAMBDA { return (extent[axis] + 1) / 2; };
    Threads::each(half(0), half(1), half(2), [&](int x, int y, int z) SQUALL_LAMBDA {
      const Index cell{first[0] + x, first[1] + y, first[2] + z};
      State center = now.at(cell).template get<count>();
      const auto offsets = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
        const CellRef<const T> lower = source.cell(shifted(cell, axis, -1));
        const CellRef<const T> upper = source.cell(shifted(cell, axis, 1));
        return make_vec<count>([&](int v) SQUALL_LAMBDA {
          return T(0.5) * half_central_slope(center[v] - lower[v], upper[v] - center[v]);
        });
      });
      if (elapsed > 0) center = center + elapsed * (next.at(cell).template get<count>() - center);

      const auto child = [&](int which)
                             SQUALL_LAMBDA { return center + child_offset(offsets, which); };
      bool sloped = true;
      SQUALL_UNROLL for (int which = 0; which < 1 << dim; ++which) {
        sloped &= Physics::resembles(child(which), center);
      }
      SQUALL_UNROLL for (int which = 0; which < 1 << dim; ++which) {
        to.at(child_cell({2 * x, 2 * y, 2 * z}, which)).set(choose(sloped, child(which), center));
      }
      if constexpr (Smooth > 0) interpolate_smooth(source, cell, to, {2 * x, 2 * y, 2 * z});
    });
    if (source.mesh.variables == count + Smooth) return;
    Threads::each(half(0), half(1), half(2), [&](int x, int y, int z) SQUALL_LAMBDA {
      interpolate_fractions(source, {first[0] + x, first[1] + y, first[2] + z}, to,
                            {2 * x, 2 * y, 2 * z});
    });
  }
};

}  // namespace squall
