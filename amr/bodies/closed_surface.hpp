#pragma once

#include "amr/bodies/triangles.hpp"

namespace squall {

/// Welds loose triangles into closed shells that face outwards, in whatever order their corners
/// came. Shells may overlap. One that lies within another, and came facing the other way, is a
/// cavity. Throws `InputError`.
Triangles closed_surface(const Triangles& triangles);

}  // namespace squall
