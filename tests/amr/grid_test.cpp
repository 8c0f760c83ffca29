// Halos, subcycling and regridding, with linear advection for physics.
#include "amr/grid.hpp"

#include <gtest/gtest.h>

#include "amr/inert_model.hpp"
#include "amr/kernels/reflux.hpp"
#include "amr/kernels/transfer.hpp"
#include "amr/probe/probe.hpp"
#include "amr/regrid/regridder.hpp"
#include "amr/subcycling.hpp"
#include "tests/amr/random_mesh.hpp"
#include "tests/support/device.hpp"

namespace squall::test {
namespace {

using Access = PatchAccess<double>;

constexpr Point wind{1, 0.5, 0.25};
constexpr Point gradient{0.5, -0.75, 1};
constexpr double round_off = 1e-13;

/// A linear field, which the wind carries along.
template <class T>
T ramp(const std::array<T, 3>& point, const T& time, int dimension) {
  T value = 2;
  for (int axis = 0; axis < dimension; ++axis)
    value = value + gradient[axis] * (point[axis] - wind[axis] * time);
  return value;
}

Expression ramp_in(const Box& box) {
  return ramp<Expression>(
      {Expression::coordinate(0), Expression::coordinate(1), Expression::coordinate(2)},
      Expression::time(), box.dimension);
}

template <class Visit>
void each_cell(const Access& patch, int region, Visit visit) {
  const CellBox box = region_cells(direction_of(region), patch.dimension, patch.mesh.halo_depth);
  Group<1>::each(box.extent[0], box.extent[1], box.extent[2], [&](int x, int y, int z) {
    visit(Index{box.lower[0] + x, box.lower[1] + y, box.lower[2] + z});
  });
}

Index shifted(Index cell, int axis, int by) {
  cell[axis] += by;
  return cell;
}

template <int Dim>
struct Tracer {
  using Real = double;
  static constexpr int dimension = Dim;
  static constexpr int count = 1;
  static bool resembles(const Vec<double, 1>& /*child*/, const Vec<double, 1>& /*parent*/) {
    return true;
  }
};

/// Fromm's scheme, which is exact for the ramp. The ramp also holds outside the box, and the mesh
/// changes at random.
class Advection final : public InertModel {
 public:
  void transfer(const TransferJob& job, int count) override {
    for_dimension(job.mesh.box.dimension, [&](auto dim) {
      launch<TransferKernel<Tracer<decltype(dim)::value>>>(job, count);
    });
  }

  void fill_outer(const MeshView& mesh, const OuterRegion* regions, int count) override {
    for (const OuterRegion& outer : std::span(regions, count)) {
      const Access patch{mesh, mesh.patches[outer.patch], mesh.box.dimension};
      each_cell(patch, outer.region, [&](const Index& cell) {
        patch.halo(outer.region).at(cell)[0] =
            ramp(mesh.box.center(patch.patch.location, cell), mesh.time, patch.dimension);
      });
    }
  }

  void update(const MeshView& mesh, int first, int count) override {
    for (const Patch& patch : std::span(mesh.patches + first, count))
      update_patch({mesh, patch, mesh.box.dimension});
  }

  void correct(const MeshView& mesh, const int* patches, int count) override {
    for (const int patch : std::span(patches, count)) {
      reflux<Group<1>, 1>(Access{mesh, mesh.patches[patch], mesh.box.dimension}, 1);
    }
  }

  void tag(const MeshView& mesh, double /*horizon*/, Demand* demands, int count) override {
    ++seed_;
    for (int patch = 0; patch < count; ++patch) {
      const Location& leaf = mesh.patches[patch].location;
      const int change = random_wish(leaf, mesh.box.dimension, seed_) - leaf.level;
      if (change >= 0) demands[patch] |= Demand{1} << (own_region + change * finer_demand_shift);
    }
  }

 private:
  static double ratio(const Access& patch, int axis) {
    return patch.level().dt / patch.mesh.box.spacing(axis, patch.patch.location.level);
  }

  /// Through the upper face of `cell`.
  static double flux(const Access& patch, const Index& cell, int axis) {
    double value = patch.cell(cell)[0];
    for (int along = 0; along < patch.dimension; ++along) {
      const double slope =
          (patch.cell(shifted(cell, along, 1))[0] - patch.cell(shifted(cell, along, -1))[0]) / 2;
      value += ((along == axis ? 1 : 0) - wind[along] * ratio(patch, along)) * slope / 2;
    }
    return wind[axis] * value;
  }

  static void update_patch(const Access& patch) {
    each_cell(patch, own_region, [&](const Index& cell) {
      double value = patch.now().at(cell)[0];
      for (int axis = 0; axis < patch.dimension; ++axis) {
        value -= ratio(patch, axis) *
                 (flux(patch, cell, axis) - flux(patch, shifted(cell, axis, -1), axis));
      }
      patch.next().at(cell)[0] = value;
    });
    for (int face = 0; face < 2 * patch.dimension; ++face) {
      double* record = patch.flux_record(face);
      for (int along = 0; record != nullptr && along < cells_on_face(patch.dimension); ++along) {
        record[along] =
            flux(patch, shifted(cell_on_face(face, along), face / 2, face % 2 - 1), face / 2);
      }
    }
  }

  std::uint64_t seed_ = 0;
};

/// A field on a random mesh. In 1D that may have more levels than subcycle.
struct Flow {
  Flow(const Box& box, const Expression& field, int halo_depth = 2,
       const Communicator& communicator = Communicator())
      : grid(cpu_device(), communicator, box, {Precision::double_precision, 1, halo_depth, true},
             model),
        choice({.levels = 6 / box.dimension, .criteria = {}, .regions = {}}) {
    for (int pass = 0; pass < 20 && grid.finest_level() < 6 / box.dimension; ++pass) {
      probe.assign({field});
      regridder.deepen(choice, 0);
    }
    probe.assign({field});
    EXPECT_GE(grid.finest_level(), 2);
  }

  void step(bool subcycle) {
    const Schedule schedule(grid.finest_level(), subcycle);
    const double dt = 0.3 * schedule.ticks() * grid.box().spacing(0, grid.finest_level());
    step_levels(grid, schedule, probe.time(), dt);
    grid.accept_trial();
    probe.show(Pool::current, probe.time() + dt);
  }
  bool regrid() { return regridder.regrid(choice, probe.time(), 0); }
  double total() { return probe.integrate({Expression::stored(0)})[0]; }
  double distance_from(const Expression& field) {
    return probe.reduce({Expression::apply(Operation::abs, {Expression::stored(0) - field})})[0]
        .maximum;
  }

  Advection model;
  Grid grid;
  Regridder regridder{grid, true};
  Probe probe{grid};
  LevelChoice choice;
};

Expression rough_field() { return 2 + Expression::noise(1); }

/// Counts the cells in and around a patch that do not hold the ramp, wrapped at periodic sides.
int wrong_cells(const Access& patch, int region, double tolerance) {
  const Box& box = patch.mesh.box;
  int wrong = 0;
  each_cell(patch, region, [&](const Index& cell) {
    Point point = box.center(patch.patch.location, cell);
    for (int axis = 0; axis < box.dimension; ++axis) {
      if (box.periodic[axis]) point[axis] = floored_remainder(point[axis], box.upper[axis]);
    }
    if (!(std::abs(patch.cell(cell)[0] - ramp(point, 0.0, box.dimension)) <= tolerance)) ++wrong;
  });
  return wrong;
}

int wrong_halo_cells(const Box& box, int depth) {
  Flow flow(box, ramp_in(box), depth);
  const MeshView mesh = flow.probe.view();
  flow.grid.fill_halos(mesh);
  const Layout& layout = flow.grid.layout();
  const bool wraps = box.periodic[0];
  int wrong = 0;
  for (int leaf = 0; leaf < flow.grid.patch_count(); ++leaf) {
    const Access patch{mesh, mesh.patches[layout.patch_of_leaf[leaf]], box.dimension};
    for (int region = first_region(box.dimension); region <= last_region(box.dimension); ++region) {
      // Where the ramp wraps it jumps, and the limiter leaves the coarser cell's own value.
      const bool is_limited = wraps && layout.neighborhood.link(leaf, region).relation ==
                                           Neighborhood::Relation::coarser;
      wrong += wrong_cells(
          patch, region, is_limited ? 1.5 * box.spacing(0, patch.patch.location.level) : round_off);
    }
  }
  return wrong;
}

TEST(HalosParallel, ReproduceALinearField) {
  for (const Box& box : closed_boxes()) {
    for (const int depth : {2, 4}) EXPECT_EQ(wrong_halo_cells(box, depth), 0) << name_of(box);
  }
}

TEST(HalosParallel, WrapAroundPeriodicSides) {
  for (const Box& box : periodic_boxes()) {
    for (const int depth : {2, 4}) EXPECT_EQ(wrong_halo_cells(box, depth), 0) << name_of(box);
  }
}

TEST(RegridParallel, KeepsALinearField) {
  for (const Box& box : closed_boxes()) {
    Flow flow(box, ramp_in(box));
    int changes = 0;
    for (int pass = 0; pass < 12; ++pass) changes += flow.regrid() ? 1 : 0;
    EXPECT_GE(changes, 4) << name_of(box);
    EXPECT_LE(flow.distance_from(ramp_in(box)), round_off) << name_of(box);
  }
}

TEST(RegridParallel, Conserves) {
  for (const Box& box : all_boxes()) {
    Flow flow(box, rough_field());
    const double before = flow.total();
    for (int pass = 0; pass < 12; ++pass) flow.regrid();
    EXPECT_NEAR(flow.total() / before, 1, 1e-14) << name_of(box);
  }
}

TEST(SubcyclingParallel, CarriesALinearFieldExactly) {
  for (const Box& box : closed_boxes()) {
    Flow flow(box, ramp_in(box));
    for (const bool subcycle : {true, false}) {
      flow.step(subcycle);
      EXPECT_LE(flow.distance_from(ramp_in(box)), round_off) << name_of(box);
    }
  }
}

TEST(SubcyclingParallel, ConservesAndGivesTheBitsOfOneRank) {
  for (const Box& box : periodic_boxes()) {
    Flow shared(box, rough_field());
    Flow alone(box, rough_field(), 2, Communicator(MPI_COMM_SELF));
    const double before = shared.total();
    for (Flow* flow : {&shared, &alone}) {
      flow->step(true);
      flow->regrid();
      flow->step(false);
    }
    EXPECT_NEAR(shared.total() / before, 1, 1e-14) << name_of(box);
    EXPECT_EQ(shared.total(), alone.total()) << name_of(box);
    EXPECT_EQ(shared.probe.checksum(), alone.probe.checksum()) << name_of(box);
  }
}

TEST(SubcyclingParallel, LeavesTheCurrentStateToGoBackTo) {
  Flow flow(box_of({3, 2}), rough_field());
  const std::uint64_t before = flow.probe.checksum();
  step_levels(flow.grid, Schedule(flow.grid.finest_level(), true), 0, 0.01);
  EXPECT_EQ(flow.probe.checksum(), before);
  flow.grid.accept_trial();
  EXPECT_NE(flow.probe.checksum(), before);
}

TEST(ProbeParallel, SamplesALinearFieldAcrossLevelsAndOnTheSides) {
  for (const Box& box : closed_boxes()) {
    Flow flow(box, ramp_in(box));
    std::vector<Point> points(97);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (int axis = 0; axis < box.dimension; ++axis)
        points[i][axis] = box.upper[axis] * (i * (1 + 7 * axis) % 97) / 96;
    }
    const std::vector<double> values = flow.probe.sample({Expression::stored(0)}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      EXPECT_NEAR(values[i], ramp(points[i], 0.0, box.dimension), round_off) << name_of(box);
    }
  }
}

TEST(Schedule, DoublesStepsUpToTheLongest) {
  const Schedule schedule(5, true);
  std::vector<int> lengths(6);
  for (int level = 0; level < 6; ++level) lengths[level] = schedule.step_length(level);
  EXPECT_EQ(lengths, (std::vector{8, 8, 8, 4, 2, 1}));
  EXPECT_EQ(Schedule(5, false).ticks(), 1);
  EXPECT_EQ(Schedule(0, true).ticks(), 1);
}

TEST(Schedule, StartsEachLevelAsOftenAsItCounts) {
  for (int finest = 0; finest < level_capacity; ++finest) {
    const Schedule schedule(finest, true);
    EXPECT_EQ(schedule.first_level_at(schedule.ticks()), 0);
    for (int level = 0; level <= finest; ++level) {
      int starts = 0;
      for (int tick = 0; tick < schedule.ticks(); ++tick)
        starts += schedule.first_level_at(tick) <= level ? 1 : 0;
      EXPECT_EQ(starts, schedule.steps()[level]);
      EXPECT_EQ(starts * schedule.step_length(level), schedule.ticks());
    }
  }
}

}  // namespace
}  // namespace squall::test
