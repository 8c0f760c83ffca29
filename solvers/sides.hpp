// What any solver needs to know of the domain's sides.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "solvers/flow_case.hpp"

namespace squall {

inline constexpr std::array side_names{"x_lower", "x_upper", "y_lower",
                                       "y_upper", "z_lower", "z_upper"};

/// Formulas for a whole side, which at each point are those of the part that applies there. Every
/// part gives equally many.
std::vector<Expression> merge_parts(
    const Side& side,
    const std::function<std::vector<Expression>(const Boundary&)>& values_of_part);

Point middle_of_side(const Box& box, int side);

const Boundary& part_at(const Side& side, const Point& point, double time);

/// A bit for each side with a solid part.
int walled_sides(const FlowCase& flow);
bool is_partly_solid(const Side& side);
bool has_partly_solid_side(const FlowCase& flow);

}  // namespace squall
