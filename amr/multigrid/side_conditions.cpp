#include "amr/multigrid/side_conditions.hpp"

#include <algorithm>

#include "amr/expression/interval.hpp"

namespace squall {

SideConditions::SideConditions(const Grid& grid, const Fixed& fixed) : grid_(grid) {
  for (int side = 0; side < 2 * grid.box().dimension; ++side) {
    const Expression where = grid.box().periodic[side / 2] ? 0 : fixed[side];
    programs_.emplace_back(std::vector{where});
    is_mixed_ = is_mixed_ || !where.constant();
    moves_ = moves_ || where.uses_time();
    is_fixed_[side] = where.constant() != 0.0;
  }
}

std::vector<std::uint8_t> SideConditions::find_flags(const MultigridLevel& level, bool is_finest,
                                                     double time) const {
  const Box& box = grid_.box();
  const Index& shape = level.shape();
  std::vector<std::uint8_t> flags(level.side_faces().size() * SideRules::flags_per_face);
  std::uint8_t* next = flags.data();
  for (const MultigridLevel::SideFace& face : level.side_faces()) {
    std::uint8_t* of_face = std::exchange(next, next + SideRules::flags_per_face);
    if (!is_finest && !is_fixed_[face.side]) continue;
    const int axis = face.side / 2;
    const int first = along_face(axis, 0);
    const int second = along_face(axis, 1);
    // At `a` and `b` cells from the face's corner.
    const auto point = [&](double a, double b) {
      Point position{};
      position[axis] = face.side % 2 == 0 ? box.lower[axis] : box.upper[axis];
      for (const auto& [along, cells] : {std::pair{first, a}, std::pair{second, b}}) {
        const double patches = face.location.index[along] + cells / shape[along];
        position[along] =
            box.coordinate(along, 0, std::ldexp(patches * patch_edge, -face.location.level));
      }
      return position;
    };
    const auto bounds = [&](const Point& lower, const Point& upper) {
      return bounds_of(programs_[face.side],
                       {{{lower[0], upper[0]}, {lower[1], upper[1]}, {lower[2], upper[2]}}}, time);
    };
    const Interval whole = bounds(point(0, 0), point(shape[first], shape[second]));
    if (!whole.may_be_true()) continue;
    for (int cell = 0; cell < shape[first] * shape[second]; ++cell) {
      const int a = cell % shape[first];
      const int b = cell / shape[first];
      constexpr double inset = 1e-6;  // a part that only touches the cell is no part of it
      const bool is_fixed =
          !whole.may_be_false() ||
          (is_finest ? programs_[face.side].value_at(point(a + 0.5, b + 0.5), time) != 0
                     : bounds(point(a + inset, b + inset), point(a + 1 - inset, b + 1 - inset))
                           .may_be_true());
      if (is_fixed) of_face[0] = of_face[1 + cell] = 1;
    }
  }
  return flags;
}

void SideConditions::update(const Hierarchy& hierarchy, double time) {
  const std::pair now{grid_.edition(), moves_ ? time : 0};
  if (!is_mixed_ || edition_and_time_ == now) return;
  edition_and_time_ = now;
  while (std::ssize(flags_) < hierarchy.depth()) flags_.emplace_back(grid_.device());
  for (int level = 0; level < hierarchy.depth(); ++level) {
    const std::vector<std::uint8_t> flags = find_flags(hierarchy[level], level == 0, time);
    flags_[level].assign(flags);
    if (level > 0) continue;
    std::array<int, 6> found{};
    for (std::size_t first = 0; const MultigridLevel::SideFace& face : hierarchy[0].side_faces()) {
      found[face.side] |= flags[std::exchange(first, first + SideRules::flags_per_face)];
    }
    grid_.communicator().reduce(std::span<int>(found), MPI_MAX);
    std::copy(found.begin(), found.end(), is_fixed_.begin());
  }
}

}  // namespace squall
