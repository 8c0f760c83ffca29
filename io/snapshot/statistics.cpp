#include "io/snapshot/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/output_field.hpp"
#include "io/snapshot/format.hpp"

namespace squall {
namespace {

constexpr std::int64_t cells_per_piece = 1 << 18;

void accumulate(Statistics& statistics, std::span<const double> values, std::size_t stride,
                std::span<const double> solid, double cell_volume) {
  long double sum = 0;
  for (std::size_t n = 0; n < values.size(); n += stride) {
    const double fluid = 1 - solid[n / stride];
    if (fluid == 0) continue;
    if (!std::isfinite(values[n])) {
      ++statistics.not_finite;
      continue;
    }
    statistics.min = std::min(statistics.min, values[n]);
    statistics.max = std::max(statistics.max, values[n]);
    sum += fluid * values[n];
  }
  statistics.integral += static_cast<double>(sum * cell_volume);
}

/// `read` is called like `Snapshot::read`, but for the field.
template <class Read>
std::vector<Statistics> measure(const Snapshot& mesh, const Snapshot::Field& field, Read read) {
  std::vector<Statistics> all(field.components);
  std::vector<double> values;
  std::vector<double> solid;
  const bool skips_solid = mesh.has_bodies() && field.name != solid_field_name;
  double volume = 0;
  for (std::size_t number = 0; number < mesh.levels().size(); ++number) {
    const Snapshot::Level& level = mesh.levels()[number];
    const double cell_volume = mesh.box().cell_volume(level.level);
    for (std::int64_t first = 0; first < level.cells; first += cells_per_piece) {
      values.resize(std::min(cells_per_piece, level.cells - first) * field.components);
      read(number, first, std::span(values));
      solid.assign(values.size() / all.size(), 0);
      if (skips_solid) mesh.read({solid_field_name}, number, first, solid);
      volume += cell_volume *
                (static_cast<double>(solid.size()) - std::reduce(solid.begin(), solid.end()));
      for (std::size_t n = 0; n < all.size(); ++n) {
        accumulate(all[n], std::span(values).subspan(n), all.size(), solid, cell_volume);
      }
    }
  }
  for (std::size_t n = 0; n < all.size(); ++n) {
    all[n].name = component_name(field.name, n, all.size());
    all[n].mean = all[n].integral / volume;
  }
  return all;
}

}  // namespace

std::vector<Statistics> statistics(const Snapshot& snapshot, const Snapshot::Field& field) {
  return measure(snapshot, field, [&](std::size_t number, std::int64_t first, auto values) {
    snapshot.read(field, number, first, values);
  });
}

std::vector<Statistics> difference(const Snapshot& a, const Snapshot& b,
                                   const Snapshot::Field& field) {
  std::vector<double> others;
  return measure(a, field, [&](std::size_t number, std::int64_t first, auto values) {
    others.resize(values.size());
    a.read(field, number, first, values);
    b.read(field, number, first, others);
    for (std::size_t n = 0; n < values.size(); ++n) values[n] = std::abs(values[n] - others[n]);
  });
}

}  // namespace squall
