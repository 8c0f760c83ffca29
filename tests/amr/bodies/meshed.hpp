#pragma once

#include "amr/bodies/cut_mesh.hpp"
#include "amr/inert_model.hpp"
#include "amr/probe/probe.hpp"
#include "amr/regrid/regridder.hpp"
#include "tests/support/device.hpp"

namespace squall::test {

/// A mesh that has been refined around some bodies.
struct Meshed {
  Meshed(const Box& box, std::vector<Body> bodies, RefineRules rules = {},
         Precision precision = Precision::double_precision)
      : solid(std::make_shared<Solid>(box, std::move(bodies))),
        grid(chosen_device(), Communicator(), box, {precision, 1, 2, true}, model) {
    rules.solid = solid;
    for (const Body& body : solid->bodies()) rules.levels = std::max(rules.levels, body.level);
    const LevelChoice choice(rules);
    while (regridder.deepen(choice, 0)) {
    }
  }

  double fluid_volume() { return probe.integrate({1})[0]; }

  /// The sum over all ranks' wall cells.
  template <class Term>
  double sum(Term term) {
    double total = 0;
    for (const WallCell& wall : cut.wall_cells().host) total += term(wall);
    return grid.communicator().sum(total);
  }

  std::shared_ptr<const Solid> solid;
  InertModel model;
  Grid grid;
  Regridder regridder{grid, true};
  CutMesh cut{grid, solid, 4};
  Probe probe{grid, &cut};
};

}  // namespace squall::test
