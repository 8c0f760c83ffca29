#include "solvers/godunov/walls/table_builder.hpp"

#include <algorithm>

#include "amr/bodies/points.hpp"
#include "solvers/godunov/walls/selection.hpp"
#include "solvers/godunov/walls/stencils.hpp"

namespace squall {
namespace {

/// One entry of a list, while it is being filled.
struct Row {
  int* integers;
  double* reals;
  int length;
  int number;

  void set(int column, int value) const { integers[column * length + number] = value; }
  void set(int column, double value) const { reals[column * length + number] = value; }
  void set(int column, const Point& vector) const {
    for (int axis = 0; axis < 3; ++axis) set(column + axis, vector[axis]);
  }
};

class TableBuilder {
 public:
  TableBuilder(const Solid& solid, const Location& location, const CutPatch& patch, FluxReach reach)
      : geometry_(solid, location, patch),
        merging_(geometry_),
        chosen_(geometry_, merging_, reach),
        loads_(geometry_.dimension()) {
    for (const WallCell& wall : patch.walls) loads_.add(wall.cell);
  }

  HostTable build() && {
    add_cells();
    add_faces();
    table_.walls = list<WallEntry>(chosen_.walls.size(), [&](const Row& row) { fill_wall(row); });
    table_.sums = list<SumEntry>(chosen_.sums.size(), [&](const Row& row) { fill_sum(row); });
    table_.groups =
        list<GroupEntry>(chosen_.groups.size(), [&](const Row& row) { fill_group(row); });
    add_results();
    lay_out_work();
    return std::move(built_);
  }

 private:
  struct Link {
    int place;
    double weight;
  };

  WallList list(int length, int integers, int reals, const auto& fill) {
    const WallList added{length, static_cast<int>(built_.integers.size()),
                         static_cast<int>(built_.reals.size())};
    built_.integers.resize(added.integers + integers * length);
    built_.reals.resize(added.reals + reals * length);
    for (int number = 0; number < length; ++number)
      fill(Row{built_.integers.data() + added.integers, built_.reals.data() + added.reals, length,
               number});
    return added;
  }
  template <class Entry>
  WallList list(int length, const auto& fill) {
    return list(length, Entry::integers, Entry::reals, fill);
  }

  void add_cells() {
    const std::vector<Index>& cells = chosen_.cells.cells();
    table_.cells = list<CellEntry>(chosen_.cells.size(), [&](const Row& row) {
      row.set(CellEntry::place, packed(cells[row.number]));
    });
    table_.slopes = list<SlopeEntry>(chosen_.sloped, [&](const Row& row) {
      const Index& cell = cells[row.number];
      for (int side = 0; side < geometry_.sides(); ++side) {
        const bool is_open = geometry_.open(cell, side) > 0;
        row.set(SlopeEntry::neighbor + side,
                chosen_.cells.number(is_open ? beside(cell, side) : cell));
      }
    });
    const int regular = chosen_.sloped > chosen_.shaped ? list_run : 0;
    table_.shapes = list<ShapeEntry>(chosen_.shaped + regular,
                                     [&](const Row& row) { fill_shape(row, cells[row.number]); });
  }

  void fill_shape(const Row& row, const Index& cell) {
    const std::array<Point, 6> weights = gradient_weights(geometry_, cell);
    for (int side = 0; side < geometry_.sides(); ++side) {
      if (geometry_.open(cell, side) == 0) continue;
      row.set(ShapeEntry::weight + 3 * side, weights[side]);
      row.set(ShapeEntry::half_way + 3 * side, geometry_.to_centroid(cell, beside(cell, side)) / 2);
      row.set(ShapeEntry::to_face + 3 * side, geometry_.to_face(cell, side));
    }
    row.set(ShapeEntry::to_face + 3 * geometry_.sides(), geometry_.to_wall(cell));
  }

  void add_faces() {
    std::vector<std::pair<int, Index>> rim;
    for (int axis = 0; axis < geometry_.dimension(); ++axis) {
      const CellList& faces = chosen_.faces[axis];
      table_.faces[axis] = list<FaceEntry>(
          faces.size(), [&](const Row& row) { fill_face(row, axis, faces.cells()[row.number]); });
      first_face_[axis] = fluxes_;
      fluxes_ += faces.size();
    }
    for (int axis = 0; axis < geometry_.dimension(); ++axis) {
      first_rim_face_[axis] = fluxes_ + static_cast<int>(rim.size());
      for (const Index& cell : chosen_.rim_faces[axis].cells()) rim.emplace_back(axis, cell);
    }
    table_.rim_faces = list<RimFaceEntry>(static_cast<int>(rim.size()), [&](const Row& row) {
      row.set(RimFaceEntry::axis, rim[row.number].first);
      row.set(RimFaceEntry::place, packed(rim[row.number].second));
    });
    fluxes_ += table_.rim_faces.length;
  }

  void fill_face(const Row& row, int axis, const Index& right) const {
    const Index left = beside(right, 2 * axis);
    row.set(FaceEntry::left, chosen_.cells.number(left));
    row.set(FaceEntry::right, chosen_.cells.number(right));
    const int side = 2 * axis + (geometry_.is_in_domain(left) ? 1 : 0);
    row.set(FaceEntry::side, geometry_.is_domain_side(right, 2 * axis) ? side : -1);
    row.set(FaceEntry::gap, geometry_.to_centroid(left, right));
  }

  void fill_wall(const Row& row) const {
    const Index& cell = chosen_.walls.cells()[row.number];
    const Point normal = geometry_.wall_normal(cell);
    const WallProbe probe = wall_probe(geometry_, cell);
    row.set(WallEntry::cell, chosen_.cells.number(cell));
    row.set(WallEntry::load, loads_.number(cell));
    row.set(WallEntry::normal, normal);
    row.set(WallEntry::closeness, 1 / probe.distance);
    row.set(WallEntry::no_slip, geometry_.is_no_slip(cell) ? 1.0 : 0.0);
    const Point point = geometry_.to_wall(cell) + probe.distance * normal;
    for (int k = 0; k < members(); ++k) {
      const auto [other, weight] = k < std::ssize(probe.cells) ? probe.cells[k] : Weighted{cell, 0};
      row.set(WallEntry::probe + k, chosen_.cells.number(other));
      row.set(WallEntry::weight + k, weight);
      row.set(WallEntry::to_point + 3 * k, point - geometry_.to_centroid(cell, other));
    }
  }

  void fill_sum(const Row& row) const {
    const Index& cell = chosen_.sums.cells()[row.number];
    row.set(SumEntry::cell, chosen_.cells.number(cell));
    row.set(SumEntry::wall, std::max(chosen_.walls.number(cell), 0));
    row.set(SumEntry::area + geometry_.sides(), norm(geometry_.wall_area(cell)));
    for (int side = 0; side < geometry_.sides(); ++side) {
      if (geometry_.open(cell, side) == 0) continue;
      const int axis = side / 2;
      const Index face = above_face(cell, side);
      row.set(SumEntry::area + side, geometry_.area(cell, side));
      row.set(SumEntry::face + side,
              chosen_.faces[axis].has(face)
                  ? first_face_[axis] + chosen_.faces[axis].number(face)
                  : first_rim_face_[axis] + chosen_.rim_faces[axis].number(face));
    }
  }

  void fill_group(const Row& row) const {
    const Index& cell = chosen_.groups.cells()[row.number];
    const std::vector<Weighted>& group = merging_.groups().at(cell);
    double volume = 0;
    double borrowed = 0;
    Point moment{};
    for (const auto& [member, weight] : group) {
      volume += weight * geometry_.volume(member);
      if (member != cell) borrowed += weight * geometry_.volume(member);
      moment = moment + weight * geometry_.volume(member) * geometry_.to_centroid(cell, member);
    }
    for (int k = 0; k < members(); ++k) {
      const auto [member, weight] = k < std::ssize(group) ? group[k] : Weighted{cell, 0};
      row.set(GroupEntry::cell + k, chosen_.cells.number(member));
      row.set(GroupEntry::sum + k, chosen_.sums.number(member));
      row.set(GroupEntry::share + k, weight * geometry_.volume(member) / volume);
      // The small cell's own slopes are one-sided, and would amplify its deviation step by step.
      if (member != cell && weight > 0)
        row.set(GroupEntry::say + k, weight * geometry_.volume(member) / borrowed);
      row.set(GroupEntry::gain + k, weight / volume);
      row.set(GroupEntry::offset + 3 * k, geometry_.to_centroid(cell, member) - moment / volume);
    }
  }

  /// For each result.
  [[nodiscard]] std::vector<std::vector<Link>> find_links() const {
    std::vector<std::vector<Link>> links(chosen_.results.size());
    for (const auto& [cell, group] : merging_.groups()) {
      for (int k = 0; k < std::ssize(group) && chosen_.groups.has(cell); ++k) {
        if (group[k].weight == 0 || !chosen_.results.has(group[k].cell)) continue;
        links[chosen_.results.number(group[k].cell)].push_back(
            {k * chosen_.groups.size() + chosen_.groups.number(cell), group[k].weight});
      }
    }
    return links;
  }

  void add_results() {
    const CellList& results = chosen_.results;
    const std::vector<std::vector<Link>> links = find_links();
    for (const auto& some : links)
      table_.links = std::max(table_.links, static_cast<int>(some.size()));
    const auto fill = [&](const Row& row) {
      const Index& cell = results.cells()[row.number];
      row.set(ResultEntry::cell, chosen_.cells.number(cell));
      row.set(ResultEntry::sum, chosen_.sums.number(cell));
      if (!merging_.groups().contains(cell))
        row.set(ResultEntry::gain, merging_.kept(cell) / geometry_.volume(cell));
      for (int k = 0; const auto& [place, weight] : links[results.number(cell)]) {
        row.set(ResultEntry::link + k, place);
        row.set(ResultEntry::weight + k++, weight);
      }
    };
    table_.results = list(results.size(), ResultEntry::link + table_.links,
                          ResultEntry::weight + table_.links, fill);
  }

  void lay_out_work() {
    const int axes = geometry_.dimension();
    const auto take = [&](int columns, int length) {
      const Columns taken{table_.work_size, length};
      table_.work_size += columns * length;
      return taken;
    };
    const auto field = [&](int count) {
      return FieldColumns{take(count, table_.cells.length),
                          take(count, table_.cells.length),
                          take(axes * count, table_.slopes.length),
                          take((2 * axes + 1) * count, table_.slopes.length),
                          take(count, fluxes_),
                          take(count, table_.sums.length),
                          take(count, members() * table_.groups.length)};
    };
    table_.gas = field(axes + 2);
    table_.tractions = take(axes, table_.walls.length);
    table_.midway = take(axes + 2, table_.slopes.length);
    table_.gradients = take(axes * (axes + 1), table_.slopes.length);
    table_.densities = take(members() + 1, table_.groups.length);
    table_.scalar = field(1);
  }

  [[nodiscard]] int members() const { return 1 << geometry_.dimension(); }

  WallGeometry geometry_;
  Merging merging_;
  Selection chosen_;
  CellList loads_;
  HostTable built_;
  WallTable& table_ = built_.table;
  std::array<int, 3> first_face_{};
  std::array<int, 3> first_rim_face_{};
  int fluxes_ = 0;
};

}  // namespace

HostTable build_wall_table(const Solid& solid, const Location& location, const CutPatch& patch,
                           FluxReach reach) {
  return TableBuilder(solid, location, patch, reach).build();
}

}  // namespace squall
