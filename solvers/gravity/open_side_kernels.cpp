// The potential on open sides, by a tree code. Each patch adds its potential to the largest panels
// that it lies far enough from, and a side's value is the sum over the panels that cover it.
#include "amr/kernels/reflux.hpp"
#include "solvers/gravity/multipoles.hpp"
#include "solvers/gravity/open_side_jobs.hpp"
#include "solvers/gravity/patch_part.hpp"

namespace squall {
namespace {

/// A panel's polynomial is good to about 1e-5 for masses this many of its widths away.
constexpr double panel_distance = 0.75;
/// A block is split if its width over its distance exceeds this, or if the cube of that ratio,
/// which its error grows with, times its share of all the mass exceeds the second.
constexpr double widest_angle = 0.75;
constexpr double heaviest_error = 1e-3;

SQUALL_INLINE double squared_gap(const Extent& a, const Extent& b) {
  double sum = 0;
  SQUALL_UNROLL for (int axis = 0; axis < 3; ++axis) {
    const double gap =
        greater(greater(a.lower[axis] - b.upper[axis], b.lower[axis] - a.upper[axis]), 0.0);
    sum += gap * gap;
  }
  return sum;
}

template <class T, int Dim>
struct Radiate : KernelShape<32, PatchMultipoles<Dim>> {
  using Job = RadiateJob;
  using Blocks = PatchMultipoles<Dim>;
  using Threads = Group<Radiate::threads>;
  using V = Lanes<double>;
  static constexpr int nodes = Panel::nodes(Dim);

  static SQUALL_INLINE void run(const Job& job, int item, Blocks& blocks) {
    const PatchAccess<T> patch{job.mesh, job.mesh.patches[item], Dim};
    const Location& location = patch.patch.location;
    Source source{job, blocks, {}, {}};
    SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
      source.spacing[axis] = job.mesh.box.spacing(axis, location.level);
      source.corner[axis] =
          job.mesh.box.coordinate(axis, location.level, location.index[axis] * patch_edge);
    }
    blocks.template measure<Threads>(patch.now(), source.spacing);
    for (int image = 0; image < 1 << Dim; ++image) {
      bool exists = true;
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) exists &=
          (image >> axis & 1) == 0 || job.beyond.has_mirror(axis);
      if (exists) source.reach_panels(image);
    }
  }

 private:
  struct Source {
    const Job& job;
    const Blocks& blocks;
    Point corner;
    Point spacing;

    /// `image` has a bit for each axis along which the patch is mirrored.
    SQUALL_INLINE void reach_panels(int image) const {
      for (int number = 0; number < job.panel_count;) {
        const Panel panel = job.panels[number];
        const Extent ends{seen(panel.extent.lower, image), seen(panel.extent.upper, image)};
        Extent extent{};
        SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
          extent.lower[axis] = lesser(ends.lower[axis], ends.upper[axis]);
          extent.upper[axis] = greater(ends.lower[axis], ends.upper[axis]);
        }
        const double least = panel_distance * extent.width();
        if (panel.end > number + 1 && squared_gap(block(0, patch_edge), extent) < least * least) {
          ++number;
          continue;
        }
        add_to(number, panel.normal, ends, extent);
        number = panel.end;
      }
    }

    /// An image of the patch is to a point as the patch itself is to the point's image.
    [[nodiscard]] SQUALL_INLINE Point seen(Point point, int image) const {
      const Box& box = job.mesh.box;
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        const double mirror = job.beyond.is_mirror(2 * axis) ? box.lower[axis] : box.upper[axis];
        if ((image >> axis & 1) != 0) point[axis] = 2 * mirror - point[axis];
        point[axis] -= corner[axis];
      }
      return point;
    }

    /// The cube of `edge` cells that starts where a half does.
    [[nodiscard]] SQUALL_INLINE Extent block(int half, int edge) const {
      Extent extent{};
      SQUALL_UNROLL for (int axis = 0; axis < Dim; ++axis) {
        extent.lower[axis] = Blocks::half_start(half, axis) * spacing[axis];
        extent.upper[axis] = extent.lower[axis] + edge * spacing[axis];
      }
      return extent;
    }

    [[nodiscard]] SQUALL_INLINE bool must_split(const Extent& block, double mass,
                                                const Extent& panel) const {
      const double width = block.width();
      const double gap = std::sqrt(squared_gap(block, panel));
      return width > widest_angle * gap ||
             mass * (width * width * width) > heaviest_error * job.total_mass * (gap * gap * gap);
    }

    /// The panel's nodes are counted from `ends.lower`.
    SQUALL_INLINE void add_to(int number, int normal, const Extent& ends,
                              const Extent& extent) const {
      const bool is_split = must_split(block(0, patch_edge), blocks.whole.mass, extent);
      int split_halves = 0;
      for (int half = 0; half < Blocks::children && is_split; ++half) {
        if (must_split(block(half, patch_edge / 2), blocks.halves[half].mass, extent))
          split_halves |= 1 << half;
      }
      Threads::template each_run<lane_count<double>>(nodes, [&](int first) SQUALL_LAMBDA {
        const Vec<V, Dim> points = node_positions(first, normal, ends);
        const V sum = is_split ? by_parts(split_halves, points) : blocks.whole.green(points);
        for (int i = 0; i < lesser(lane_count<double>, int{nodes}); ++i) {
          const auto quanta = static_cast<std::int64_t>(job.per_quantum * lane(sum, i));
          atomic_add(job.sums + std::ptrdiff_t{number} * nodes + first + i,
                     static_cast<std::uint64_t>(quanta));
        }
      });
    }

    [[nodiscard]] SQUALL_INLINE Vec<V, Dim> node_positions(int first, int normal,
                                                           const Extent& ends) const {
      static_assert(Panel::nodes_per_axis % lane_count<double> == 0);
      const V along_first = load(job.nodes.data() + first % Panel::nodes_per_axis);
      const V along_second = V{} + job.nodes[first / Panel::nodes_per_axis];
      return make_vec<Dim>([&](int axis) SQUALL_LAMBDA {
        const V part = axis == Panel::tangent(normal, 0) ? along_first : along_second;
        return ends.lower[axis] + (ends.upper[axis] - ends.lower[axis]) * part;
      });
    }

    [[nodiscard]] SQUALL_INLINE V by_parts(int split_halves, const Vec<V, Dim>& points) const {
      V sum{};
      SQUALL_ROLLED for (int half = 0; half < Blocks::children; ++half) {
        const bool is_split = (split_halves >> half & 1) != 0;
        const Multipole<Dim>* parts =
            is_split ? &blocks.quarters[half * Blocks::children] : &blocks.halves[half];
        const int count = is_split ? Blocks::children : 1;
        SQUALL_ROLLED for (int i = 0; i < count; ++i) sum += parts[i].green(points);
      }
      return sum;
    }
  };
};

template <int Dim>
struct ImposeScratch {
  static constexpr int order = Panel::nodes_per_axis;

  /// By tangent, node and cell.
  std::array<std::array<std::array<double, patch_edge>, order>, 2> weights;
  /// By node along the second tangent, and cell along the first.
  std::array<std::array<double, patch_edge>, order> rows;
  std::array<double, cells_on_face(Dim)> values;
};

template <class T, int Dim>
struct Impose : KernelShape<Dim == 3 ? 128 : 32, ImposeScratch<Dim>> {
  using Job = ImposeJob;
  using Threads = Group<Impose::threads>;
  static constexpr int order = Panel::nodes_per_axis;
  static constexpr int face_cells = cells_on_face(Dim);

  static SQUALL_INLINE void run(const Job& job, int item, ImposeScratch<Dim>& scratch) {
    const Patch& patch = job.mesh.patches[job.patches[item].patch];
    T* right_side =
        static_cast<T*>(job.right_side) + std::ptrdiff_t{patch.slot()} * job.slot_stride;
    // Faces take turns, since they share the cells along edges.
    for (int face = 0; face < 2 * Dim; ++face) {
      const int own = job.patches[item].panels[face];
      if (own < 0) continue;
      Threads::each(face_cells, [&](int along) SQUALL_LAMBDA { scratch.values[along] = 0; });
      for (int panel = own; panel >= 0; panel = job.panels[panel].parent) {
        find_weights(job, job.panels[panel], patch.location, scratch);
        interpolate(job.sums + std::ptrdiff_t{panel} * Panel::nodes(Dim), scratch);
      }
      const double spacing = job.mesh.box.spacing(face / 2, patch.location.level);
      const double factor = 2 * job.potential_per_sum / (spacing * spacing);
      Threads::each(face_cells, [&](int along) SQUALL_LAMBDA {
        right_side[offset_of(cell_on_face(face, along))] +=
            static_cast<T>(factor * scratch.values[along]);
      });
      Threads::sync();
    }
  }

 private:
  static SQUALL_INLINE void find_weights(const Job& job, const Panel& panel, const Location& patch,
                                         ImposeScratch<Dim>& scratch) {
    Threads::each(patch_edge, order, Dim - 1, [&](int cell, int node, int which) SQUALL_LAMBDA {
      const int axis = Panel::tangent(panel.normal, which);
      const double center =
          job.mesh.box.coordinate(axis, patch.level, patch.index[axis] * patch_edge + cell + 0.5);
      const double part = (center - panel.extent.lower[axis]) /
                          (panel.extent.upper[axis] - panel.extent.lower[axis]);
      double weight = job.node_weights[node];
      SQUALL_UNROLL for (int other = 0; other < order; ++other) weight *=
          other == node ? 1 : part - job.nodes[other];
      scratch.weights[which][node][cell] = weight;
    });
    Threads::sync();
  }

  /// Adds a panel's polynomial to the face's values, one tangent after the other.
  static SQUALL_INLINE void interpolate(const std::uint64_t* sums, ImposeScratch<Dim>& scratch) {
    const auto along = [&](int which, int cell, auto at_node) SQUALL_LAMBDA {
      if (which >= Dim - 1) return at_node(0);
      double value = 0;
      SQUALL_UNROLL for (int node = 0; node < order; ++node) value +=
          scratch.weights[which][node][cell] * at_node(node);
      return value;
    };
    constexpr int row_length = Dim > 1 ? patch_edge : 1;
    Threads::each(
        row_length, Dim > 2 ? order : 1, 1, [&](int cell, int row, int /*unused*/) SQUALL_LAMBDA {
          scratch.rows[row][cell] = along(0, cell, [&](int node) SQUALL_LAMBDA {
            return static_cast<double>(static_cast<std::int64_t>(sums[row * order + node]));
          });
        });
    Threads::sync();
    Threads::each(row_length, face_cells / row_length, 1,
                  [&](int a, int b, int /*unused*/) SQUALL_LAMBDA {
                    scratch.values[a + row_length * b] +=
                        along(1, b, [&](int node) SQUALL_LAMBDA { return scratch.rows[node][a]; });
                  });
    Threads::sync();
  }
};

}  // namespace

template <>
OpenSideKernels open_side_kernels<this_target>(int dimension, Precision precision) {
  return for_cells(dimension, precision, []<class T, class Dim>(T, Dim) {
    return OpenSideKernels{launch<Radiate<T, Dim::value>>, launch<Impose<T, Dim::value>>};
  });
}

}  // namespace squall
