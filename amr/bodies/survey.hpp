// What can be told of bodies before there is a mesh.
#pragma once

#include "amr/bodies/solid.hpp"

namespace squall {

/// Of a body's surface within the box, from a few thousand points on it.
struct SurfaceSurvey {
  bool is_in_box = false;
  /// The part under which the shape is thinner than a cell of the body's level is along the
  /// normal, so that one cell can hold fluid from both sides.
  double thin_part = 0;
  Point thin_place{};
  /// Roughly what the blocks of its cut patches take, in double precision.
  double bytes = 0;
};

SurfaceSurvey survey_surface(const Box& box, const Body& body);

/// Looks down to the cells of `level`.
bool has_fluid(const Solid& solid, int level);

}  // namespace squall
