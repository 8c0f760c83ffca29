#pragma once

#include <string_view>

#include "amr/bodies/triangles.hpp"

namespace squall {

/// The triangles of all solids in an STL file's content, text or binary, without their normals.
/// Throws `InputError`.
Triangles parse_stl(std::string_view bytes);

}  // namespace squall
