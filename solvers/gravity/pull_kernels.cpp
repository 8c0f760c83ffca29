// The potential's pull on the gas.
#include "amr/kernels/tally.hpp"
#include "amr/kernels/work_access.hpp"
#include "solvers/gravity/patch_part.hpp"
#include "solvers/gravity/potential_access.hpp"

namespace squall {
namespace {

/// A value that changes at a given rate, some `time` later.
template <class T, class V>
SQUALL_INLINE V after(T time, const Vec<V, 2>& value_and_rate) {
  return value_and_rate[0] + time * value_and_rate[1];
}

/// Times a difference `across` a cell, these give the velocity that it gains in `dt`.
template <class T, int Dim>
SQUALL_INLINE Vec<T, Dim> gains_in(double dt, const GravityJob& job, const Patch& patch) {
  return make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
    return static_cast<T>(-0.5 * dt * job.speed_unit /
                          job.mesh.box.spacing(axis, patch.location.level));
  });
}

/// The momentum and energy of a run of cells, while they are being pushed.
template <class T, int Dim>
class Pushed {
  using V = Lanes<T>;

 public:
  SQUALL_INLINE explicit Pushed(const CellRef<T>& cells) : cells_(cells) {}

  [[nodiscard]] SQUALL_INLINE V momentum(int axis) const { return load(&cells_[1 + axis]); }

  /// Gas that has `density` and `momentum` gains `velocity`, and exactly the kinetic energy that
  /// goes with it. So the coldest gas keeps its heat.
  SQUALL_INLINE void push(int axis, V density, V momentum, V velocity) {
    impulse[axis] += density * velocity;
    work_ += velocity * (momentum + T(0.5) * density * velocity);
  }

  /// Mass that crosses a face of the cell without its momentum showing it, as in a shock or a core
  /// of few cells, has fallen too. So heat makes up the work to `whole`. Gas that is cold beside
  /// the potential's `drop` across the cell is spared, since truncation errors would swamp it.
  SQUALL_INLINE void settle_work(V whole, V drop) {
    const V volume = reciprocal(load(&cells_[0]));
    V heat = load(&cells_[1 + Dim]) + work_;
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
      const V pushed = momentum(axis) + impulse[axis];
      heat -= T(0.5) * volume * pushed * pushed;
    }
    heat = greater(heat, V{});
    // A cell that awaits mending may have a negative density.
    const V warmth = greater(4 * heat * volume, V{});
    const V share = warmth >= drop ? V{} + 1 : warmth * reciprocal(drop);
    work_ += greater(share * share * (whole - work_), T(-0.5) * heat);
  }

  SQUALL_INLINE void finish() const {
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis)
        store(&cells_[1 + axis], momentum(axis) + impulse[axis]);
    store(&cells_[1 + Dim], load(&cells_[1 + Dim]) + work_);
  }

  Vec<V, Dim> impulse{};

 private:
  CellRef<T> cells_;
  V work_{};
};

template <class T, int Dim>
SQUALL_INLINE void tally_impulse(const KickJob& job, int item, const PatchPart<T, Dim>& part,
                                 const Vec<Lanes<T>, Dim>& impulse) {
  SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis)
      add_to_sum(job.tally, item, axis, part.cell_volume() * for_sum(impulse[axis]));
}

template <class T, int Dim>
struct Forecast : KernelShape<Dim == 3 ? 128 : 32> {
  using Job = ForecastJob;
  using Threads = Group<Forecast::threads>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    constexpr int rows = Dim > 1 ? patch_edge + 2 : 1;
    constexpr int planes = Dim > 2 ? patch_edge + 2 : 1;
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[job.first_patch + item / planes], Dim};
    // Two patches must agree on the cells around their common face, so both take halos as they are.
    const PotentialAccess<T> field{patch, job.potential(), 0};
    const Slab<T> changes = work_slab<T>(job.changes, item / planes, Dim, job.changes.rim);
    const auto gains = gains_in<T, Dim>(0.5 * patch.level().dt, job, patch.patch);

    const auto forecast = [&](int x, int row, auto zero) SQUALL_LAMBDA {
      using V = decltype(zero);
      const Index cell{x, Dim > 1 ? row - 1 : 0, Dim > 2 ? item % planes - 1 : 0};
      Vec<V, Dim + 2> change{};
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        const Vec<V, 2> across = field.template across<V>(cell, axis);
        change[1 + axis] = gains[axis] * after(static_cast<T>(job.since), across);
      }
      SQUALL_UNROLL for (int v = 0; v < Dim + 2; ++v) {
        T* entry = &changes.at(cell)[v];
        if constexpr (is_vector<V>) {
          store(entry, job.adds ? load(entry) + change[v] : change[v]);
        } else {
          *entry = job.adds ? *entry + change[v] : change[v];
        }
      }
    };
    Threads::template each_run<lane_count<T>>(rows * patch_edge, [&](int i) SQUALL_LAMBDA {
      forecast(i % patch_edge, i / patch_edge, Lanes<T>{});
    });
    Threads::each(2 * rows,
                  [&](int i) SQUALL_LAMBDA { forecast(i % 2 == 0 ? -1 : patch_edge, i / 2, T{}); });
  }
};

/// As if the gas had been pushed for half a step before it moved, and for half a step after.
template <class T, int Dim>
struct Kick : PatchPart<T, Dim>::Shape {
  using Job = KickJob;
  using V = Lanes<T>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const PatchPart<T, Dim> part(job, item, job.first_patch);
    const PotentialAccess<T> field{part, job.potential(), part.patch.faces_to_coarser};
    const auto gains = gains_in<T, Dim>(0.5 * part.level().dt, job, part.patch);
    const Slab<T> fluxes =
        work_slab<T>(job.mass_fluxes, item / part.parts, Dim, job.mass_fluxes.rim);
    const auto start = static_cast<T>(job.since);
    const auto middle = static_cast<T>(job.since + 0.5 * part.level().dt);
    const auto end = static_cast<T>(job.since + part.level().dt);
    Vec<V, Dim> impulse{};
    part.each_run([&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<const T> now = part.now().at(cell);
      const CellRef<T> next = part.next().at(cell);
      Pushed<T, Dim> gas(next);
      const Vec<V, 2> own = field.template at<V>(cell);
      V work{};
      V drop{};
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        const auto beside = field.template neighbors<V>(cell, axis);
        const Vec<V, 2> across = beside[1] - beside[0];
        gas.push(axis, load(&now[0]), load(&now[1 + axis]), gains[axis] * after(start, across));
        gas.push(axis, load(&next[0]), gas.momentum(axis) + gas.impulse[axis],
                 gains[axis] * after(end, across));
        work += 2 * gains[axis] *
                (load(&fluxes.at(cell)[axis]) * after(middle, own - beside[0]) +
                 load(&fluxes.at(shifted(cell, axis, 1))[axis]) * after(middle, beside[1] - own));
        drop += T(0.5) * magnitude(across[0]);
      }
      gas.settle_work(work, drop);
      gas.finish();
      impulse = impulse + gas.impulse;
      SQUALL_UNROLL for (int i = 0; i < gravity_variables; ++i)
          store(&next[job.potential() + i], load(&now[job.potential() + i]));
    });
    tally_impulse(job, item, part, impulse);
  }
};

/// The expected potential stands in the place of the rate.
template <class T, int Dim>
struct Correct : PatchPart<T, Dim>::Shape {
  using Job = KickJob;
  using V = Lanes<T>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const PatchPart<T, Dim> part(job, item);
    const PotentialAccess<T> field{part, job.potential(), part.patch.faces_to_coarser};
    const auto gains = gains_in<T, Dim>(0.5 * job.since, job, part.patch);
    // Each axis counts as it does in the signal speed.
    const auto weights = make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
      return static_cast<T>(std::pow(part.spacing(0) / part.spacing(axis), 2));
    });
    Vec<V, Dim> impulse{};
    V steepest{};
    part.each_run([&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<T> next = part.next().at(cell);
      Pushed<T, Dim> gas(next);
      V steepness{};
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        const Vec<V, 2> across = field.template across<V>(cell, axis);
        gas.push(axis, load(&next[0]), gas.momentum(axis), gains[axis] * (across[0] - across[1]));
        steepness += weights[axis] * magnitude(across[0]);
      }
      gas.finish();
      impulse = impulse + gas.impulse;
      steepest = greater(steepest, steepness);
    });
    tally_impulse(job, item, part, impulse);
    add_to_maximum(job.tally, item, 0, 0.5 / part.spacing(0) * for_maximum(steepest));
  }
};

template <class T, int Dim>
struct Conclude : PatchPart<T, Dim>::Shape {
  using Job = ConcludeJob;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const PatchPart<T, Dim> part(job, item);
    const int potential = job.potential();
    const auto per_time = static_cast<T>(1 / job.dt);
    part.each_run([&](const Index& cell) SQUALL_LAMBDA {
      const CellRef<T> next = part.next().at(cell);
      Pushed<T, Dim> gas(next);
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        gas.push(axis, load(&next[0]), gas.momentum(axis),
                 Lanes<T>{} + static_cast<T>(job.recoil[axis]));
      }
      gas.finish();
      store(&next[potential + 1],
            per_time * (load(&next[potential]) - load(&part.now().at(cell)[potential])));
    });
  }
};

}  // namespace

template <>
PullKernels pull_kernels<this_target>(int dimension, Precision precision) {
  return for_cells(dimension, precision, []<class T, class Dim>(T, Dim) {
    constexpr int dim = Dim::value;
    return PullKernels{launch<Forecast<T, dim>>, launch<Kick<T, dim>>, launch<Correct<T, dim>>,
                       launch<Conclude<T, dim>>};
  });
}

}  // namespace squall
