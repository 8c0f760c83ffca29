// A body's wall with the loads on it, as a table and for ParaView.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "amr/bodies/bounds.hpp"

namespace squall {

/// The wall in one cell.
struct SurfacePiece {
  Bounds cell;
  Point centroid;
  Point normal;
  double area;
  double pressure;
  Point shear;
};

/// Of the coefficients `cp` and `cf`, which are left out unless `dynamic_pressure` is above 0.
struct SurfaceReference {
  double pressure;
  double dynamic_pressure;
  Point direction;
};

std::string surface_table(std::span<const SurfacePiece> pieces, const SurfaceReference& reference);

/// Writes a VTKHDF file of polygons, or of lines in 2D, on this rank alone. Throws
/// `std::filesystem::filesystem_error`, and then leaves no file.
void write_surface(const std::filesystem::path& path, std::span<const SurfacePiece> pieces,
                   const SurfaceReference& reference, int dimension);

}  // namespace squall
