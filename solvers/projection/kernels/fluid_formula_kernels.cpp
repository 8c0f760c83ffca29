// The projection method's kernels that run the user's formulas: sides and forces.
#include "solvers/projection/kernels/ghosts.hpp"

namespace squall {
namespace {

template <class T, int Dim>
struct SideSumKernel : KernelShape<Dim == 3 ? 128 : 32> {
  using Job = SideSumJob;
  using Threads = Group<SideSumKernel::threads>;

  static SQUALL_INLINE void run(const Job& job, int item, NoScratch& /*scratch*/) {
    const FluidPatch<T, Dim> patch(job, item);
    if (patch.is_solid()) return;
    T* right = patch.in(job.right);
    const T* weights = patch.weights(right != nullptr ? job.walls.friction : job.walls.flow);
    if (right != nullptr && weights != nullptr) {
      Threads::each(patch.cells, [&](int i) SQUALL_LAMBDA {
        right[i] *= weights[WeightBlocks::mass(Dim) * patch.cells + i];
      });
      Threads::sync();
    }
    SQUALL_ROLLED for (int face = 0; face < 2 * Dim; ++face) {
      if (!patch.ends(face / 2, (face & 1) != 0 ? 1 : -1)) continue;
      const double per_spacing = job.aspect[face / 2] * (1 << patch.patch.location.level);
      double leaving = 0;
      double passing = 0;
      double fastest = 0;
      double bends = 0;
      double open_area = 0;
      Threads::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
        const Index cell = cell_on_face(face, number);
        const T open = weights != nullptr ? weights[face * patch.cells + offset_of(cell)] : 1;
        if (open == 0) return;
        const SidePoint<T, Dim> side(job, patch.patch.location, face, cell);
        if (right != nullptr) {
          right[offset_of(cell)] +=
              static_cast<T>(2 * per_spacing * per_spacing) * open * side.velocity(job.component);
          return;
        }
        if (side.holds_pressure()) open_area += open;
        leaving += open * side.outward() * side.velocity(face / 2);
        passing += open * magnitude(side.velocity(face / 2));
        if (open < 1) bends += magnitude(side.velocity(face / 2));
        for (int axis = 0; axis < Dim; ++axis) {
          const auto beside = [&](int by) SQUALL_LAMBDA {
            return SidePoint<T, Dim>(job, patch.patch.location, face, shifted(cell, axis, by))
                .velocity(face / 2);
          };
          if (axis != face / 2)
            bends += magnitude(beside(-1) + beside(1) - 2 * side.velocity(face / 2));
        }
        // So that any value that is not finite shows.
        passing += 0 * side.pressure(job.mesh.time);
        for (int v = 0; v < Dim; ++v) {
          passing += 0 * side.velocity(v);
          fastest = greater<double>(fastest, magnitude(side.velocity(v)));
        }
      });
      // Faces share the cells along edges.
      Threads::sync();
      if (right != nullptr) continue;
      const double area = patch.volume() * per_spacing / lane_count<double>;
      add_to_sum(job.tally, item, Job::leaving + face, Lanes<double>{} + area * leaving);
      add_to_sum(job.tally, item, Job::passing + face, Lanes<double>{} + area * passing);
      add_to_sum(job.tally, item, Job::open_area, Lanes<double>{} + area * open_area);
      // A jump may lie half a cell off, and bends twice.
      add_to_sum(job.tally, item, Job::uncertainty, Lanes<double>{} + 0.3 * area * bends);
      add_to_maximum(job.tally, item, 0, Lanes<double>{} + fastest);
    }
  }
};

template <class T, int Dim>
struct ForceScratch {
  /// The patch, and a layer on either side along the force.
  std::array<T, cells_in_patch(Dim) + 2 * cells_on_face(Dim)> values;
};

/// A cell gets the mean of the force on its two faces, as it does of the pressure's gradient. So a
/// force that a pressure can balance stirs nothing, however abrupt it is.
template <class T, int Dim>
struct ForceKernel : KernelShape<Dim == 3 ? 256 : 128, ForceScratch<T, Dim>> {
  using Job = ForceJob;
  using Threads = Group<ForceKernel::threads>;
  using Place = FluidPatch<T, Dim>;
  static constexpr bool is_cpu = this_target == Target::cpu;

  static SQUALL_INLINE void run(const Job& job, int item, ForceScratch<T, Dim>& scratch) {
    const Place patch(job, job.first_patch + item);
    for_axes<Dim>([&](auto axis) SQUALL_LAMBDA {
      if (axis == job.axis && !patch.is_solid()) run_along<axis>(job, patch, scratch.values.data());
    });
  }

 private:
  /// The ghost with which a cell weighs its faces as the pressure's gradient does. `line` holds the
  /// force in the cell behind it, in itself and beyond `face`.
  static SQUALL_RARE T ghost(const Job& job, const Place& patch, int face, Index cell,
                             Vec<T, 3> line) {
    const int out = (face & 1) != 0 ? 1 : -1;
    if (patch.ends(face / 2, out)) {
      return SidePoint<T, Dim>(job, patch.patch.location, face, cell).is_mirror() ? -line[1]
                                                                                  : line[0];
    }
    // Beside a coarser patch, only the face to it counts.
    const Index far = shifted(cell, face / 2, 2 * out);
    Point position{};
    for (int axis = 0; axis < Dim; ++axis)
      position[axis] = center_within(job.mesh.box, patch.patch.location, axis, far[axis]);
    double force = 0;
    run_at_point(job.code, position, job.time, patch.cell(far), &force);
    return line[2] + static_cast<T>(force) - line[1];
  }

  template <int Axis>
  static SQUALL_INLINE void run_along(const Job& job, const Place& patch, T* scratch) {
    constexpr int row = patch_edge + (Axis == 0 ? 2 : 0);
    constexpr int rows = patch_edge + (Axis == 1 ? 2 : 0);
    constexpr int planes = Dim == 3 ? patch_edge + (Axis == 2 ? 2 : 0) : 1;
    constexpr int stride = (Axis > 0 ? row : 1) * (Axis > 1 ? rows : 1);
    constexpr int length = is_cpu ? row : 1;
    Threads::template each_run<length>(row * rows * planes, [&](int i) SQUALL_LAMBDA {
      const Index cell = shifted({i % row, i / row % rows, i / row / rows}, Axis, -1);
      run_on_row<length>(
          job.code, job.mesh.box, patch.patch.location, cell, job.time,
          [&](int variable, auto& lanes) SQUALL_LAMBDA {
            lanes[0] = patch.cell(cell)[variable];
            if constexpr (length > 1) {
              const T* middle = &patch.cell(shifted(cell, 0, 1))[variable];
              for (int x = 1; x < length - 1; ++x) lanes[x] = middle[x - 1];
              lanes[length - 1] = patch.cell(shifted(cell, 0, length - 1))[variable];
            }
          },
          [&](int /*output*/, const auto& lanes) SQUALL_LAMBDA {
            for (int x = 0; x < length; ++x) scratch[i + x] = static_cast<T>(lanes[x]);
          });
    });
    Threads::sync();
    for (const int out : {-1, 1}) {
      const int face = 2 * Axis + (out > 0 ? 1 : 0);
      if (!patch.ends(Axis, out) && (patch.patch.faces_to_coarser >> face & 1) == 0) continue;
      Threads::each(cells_on_face(Dim), [&](int number) SQUALL_LAMBDA {
        const Index cell = cell_on_face(face, number);
        T* center = scratch + stride + cell[0] + row * (cell[1] + rows * cell[2]);
        center[out * stride] =
            ghost(job, patch, face, cell, {{center[-out * stride], *center, center[out * stride]}});
      });
    }
    Threads::sync();
    T* force = patch.in(job.force);
    T* rough_force = patch.in(job.rough_force);
    Threads::template each_run<lane_count<T>>(Place::cells, [&](int offset) SQUALL_LAMBDA {
      const Index cell = cell_of(offset);
      const T* center = scratch + stride + cell[0] + row * (cell[1] + rows * cell[2]);
      const Lanes<T> rough = T(0.25) * ((load(center) - load(center - stride)) +
                                        (load(center) - load(center + stride)));
      store(force + offset, load(center) - rough);
      store(rough_force + offset, rough);
    });
  }
};

}  // namespace

template <>
FluidFormulaKernels fluid_formula_kernels<this_target>(const FluidChoice& choice) {
  return for_fluid(choice, []<class T, int Dim>(T, Constant<Dim>) {
    return FluidFormulaKernels{launch<GhostKernel<T, Dim>>, launch<SideSumKernel<T, Dim>>,
                               launch<ForceKernel<T, Dim>>};
  });
}

}  // namespace squall
