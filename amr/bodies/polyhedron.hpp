#pragma once

#include "amr/bodies/shape.hpp"
#include "amr/bodies/triangles.hpp"

namespace squall {

/// What a `closed_surface` encloses, for cells of `level` or finer. In 2D it is the section through
/// the middle of its extent along z. As for a box, a face that lies in a side of the domain goes on
/// beyond it. Throws `InputError` if the section is empty.
ShapePointer make_polyhedron(const Box& domain, int level, Triangles surface);

}  // namespace squall
