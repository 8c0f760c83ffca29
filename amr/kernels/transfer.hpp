// Moves data between patches, levels and messages.
#pragma once

#include "amr/kernels/access.hpp"
#include "amr/kernels/limiter.hpp"
#include "amr/transfer_job.hpp"

namespace squall {

/// `Physics` gives `Real`, `dimension`, the `count` of its variables, and `resembles(child,
/// parent)`, which says whether an interpolated state is fit for use.
template <class Physics>
struct TransferKernel : KernelShape<32> {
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
    Slab<T> to = block_slab(static_cast<T*>(job.targets), transfer.target, variables,
                            {{}, widen(transfer.block)});
    to.origin = to.at(widen(transfer.to)).first;

    if (transfer.kind == Kind::unpack) {
      const auto* store = static_cast<const T*>(job.mesh.side_store);
      return average<0>(block_slab(store, transfer.source, variables, {{}, extent}), to, extent);
    }
    const PatchAccess<T> source{job.mesh, job.mesh.patches[transfer.source], dim};
    if (transfer.kind == Kind::mean_flux) return mean_flux(source, transfer.face, to, extent);
    if (transfer.kind == Kind::interpolate) {
      return interpolate(source, widen(transfer.from), to, extent);
    }
    Slab<const T> from = source.now();
    from.origin = from.at(widen(transfer.from)).first;
    if (transfer.kind == Kind::copy) return average<0>(from, to, extent);
    average<dim>(from, to, extent);
  }

 private:
  static SQUALL_INLINE Index widen(const std::array<std::uint8_t, 3>& index) {
    return {index[0], index[1], index[2]};
  }

  /// The mean over two cells along each of the first `Axes` axes; in pairs, which keeps a uniform
  /// state exactly.
  template <int Axes, class U>
  static SQUALL_INLINE State mean(const Slab<U>& from, Index cell) {
    if constexpr (Axes == 0) {
      return from.at(cell).template get<count>();
    } else {
      cell[Axes - 1] *= 2;
      const State lower = mean<Axes - 1>(from, cell);
      ++cell[Axes - 1];
      return T(0.5) * (lower + mean<Axes - 1>(from, cell));
    }
  }

  template <int Axes>
  static SQUALL_INLINE void average(const Slab<const T>& from, const Slab<T>& to,
                                    const Index& extent) {
    Threads::each(extent[0], extent[1], extent[2], [&](int x, int y, int z) SQUALL_LAMBDA {
      to.at(x, y, z).set(mean<Axes>(from, {x, y, z}));
    });
  }

  static SQUALL_INLINE void mean_flux(const PatchAccess<T>& source, int face, const Slab<T>& to,
                                      const Index& extent) {
    const auto turn = [&](int which) SQUALL_LAMBDA {
      return Slab<T>{source.flux(face, which, 0).first, patch_edge, 0, cells_on_face(dim)};
    };
    const Slab<T> first = turn(0);
    const Slab<T> last = turn(source.level().turns - 1);
    Threads::each(extent[0], extent[1], 1, [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
      const State sum = mean<dim - 1>(first, {a, b, 0}) + mean<dim - 1>(last, {a, b, 0});
      to.at(a, b, 0).set(T(0.5) * sum);
    });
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
        Index below = cell;
        Index above = cell;
        --below[axis];
        ++above[axis];
        const CellRef<const T> lower = source.cell(below);
        const CellRef<const T> upper = source.cell(above);
        return make_vec<count>([&](int v) SQUALL_LAMBDA {
          return T(0.5) * half_central_slope(center[v] - lower[v], upper[v] - center[v]);
        });
      });
      if (elapsed > 0) center = center + elapsed * (next.at(cell).template get<count>() - center);

      const auto child = [&](int which) SQUALL_LAMBDA {
        State offset{};
        SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
          offset = (which >> axis & 1) != 0 ? offset + offsets[axis] : offset - offsets[axis];
        }
        return center + offset;
      };
      bool sloped = true;
      SQUALL_UNROLL for (int which = 0; which < 1 << dim; ++which) {
        sloped &= Physics::resembles(child(which), center);
      }
      SQUALL_UNROLL for (int which = 0; which < 1 << dim; ++which) {
        to.at(2 * x + (which & 1), 2 * y + (which >> 1 & 1), 2 * z + (which >> 2))
            .set(choose(sloped, child(which), center));
      }
    });
  }
};

}  // namespace squall
