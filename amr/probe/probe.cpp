#include "amr/probe/probe.hpp"

#include <omp.h>

#include <algorithm>

#include "amr/bodies/cut_mesh.hpp"

namespace squall {

Probe::Probe(Grid& grid, CutMesh* cut_mesh)
    : grid_(grid),
      cut_mesh_(cut_mesh),
      kernels_(
          for_target(grid.device().is_gpu(),
                     [&](auto target) { return probe_kernels<target>(grid.storage().precision); })),
      program_(grid.device()),
      scratch_(grid.device()),
      tally_(grid.device()) {}

CutView Probe::cut_view() const { return cut_mesh_ != nullptr ? cut_mesh_->view() : CutView{}; }

EvaluateJob Probe::compile(const std::vector<Expression>& quantities) {
  program_.load(quantities);
  return {view(),
          grid_.patch_of_leaf(),
          program_.code(),
          static_cast<int>(quantities.size()),
          nullptr,
          true,
          false};
}

template <class T, class Use>
void Probe::in_batches(const std::vector<Expression>& quantities, int first, int count, Use use) {
  if (quantities.empty()) return;
  // A rank with no leaves compiles too, since an error in that must be every rank's.
  EvaluateJob job = compile(quantities);
  if (count == 0) return;
  // A batch should stay in the cache until it is used.
  const std::size_t budget = std::size_t{grid_.device().is_gpu() ? 32U : omp_get_max_threads()}
                             << 20;
  const std::size_t leaf_bytes = quantities.size() * box().patch_cells() * sizeof(T);
  const int batch = std::clamp(static_cast<int>(budget / leaf_bytes), 1, count);
  scratch_.reserve(batch * leaf_bytes);
  job.results = scratch_.data();
  job.as_double = std::is_same_v<T, double>;
  for (int done = 0; done < count; done += batch) {
    const int size = std::min(batch, count - done);
    job.patches = grid_.patch_of_leaf() + first + done;
    kernels_.evaluate(job, size * box().patch_shape()[2]);
    use(job, done, size);
  }
}

template <class T>
void Probe::read_as(const std::vector<Expression>& quantities, std::size_t first,
                    std::span<T> values) {
  if (values.empty()) return;
  const std::size_t per_leaf = quantities.size() * box().patch_cells();
  const auto count = static_cast<int>(std::min(values.size() / per_leaf, leaves().size() - first));
  in_batches<T>(
      quantities, static_cast<int>(first), count, [&](const EvaluateJob& job, int done, int size) {
        grid_.device().download(&values[done * per_leaf], job.results, size * per_leaf * sizeof(T));
      });
}

void Probe::read(const std::vector<Expression>& quantities, std::size_t first,
                 std::span<double> values) {
  read_as(quantities, first, values);
}

void Probe::read(const std::vector<Expression>& quantities, std::size_t first,
                 std::span<float> values) {
  read_as(quantities, first, values);
}

std::vector<Tally::Result> Probe::reduce(const std::vector<Expression>& quantities) {
  if (quantities.empty()) return {};
  const PhaseScope phase(grid_.device(), Phase::reductions);
  const TallyView tally = tally_.start(static_cast<int>(quantities.size()));
  in_batches<double>(quantities, 0, grid_.patch_count(),
                     [&](const EvaluateJob& job, int /*done*/, int size) {
                       kernels_.reduce({job, tally, cut_view()}, size * job.outputs);
                     });
  return tally_.finish(communicator());
}

std::vector<double> Probe::integrate(const std::vector<Expression>& quantities) {
  std::vector<double> integrals;
  for (const Tally::Result& result : reduce(quantities)) integrals.push_back(result.sum);
  return integrals;
}

std::optional<std::string> Probe::find(const Expression& condition) {
  const int cells = box().patch_cells();
  std::optional<std::string> place;
  std::vector<float> flags;
  in_batches<float>(
      {condition}, 0, grid_.patch_count(), [&](const EvaluateJob& job, int done, int size) {
        if (place) return;
        flags.resize(static_cast<std::size_t>(size) * cells);
        grid_.device().download(flags.data(), job.results, flags.size() * sizeof(float));
        for (int at = 0; at < size * cells && !place; ++at) {
          const int leaf = done + at / cells;
          const Index cell = cell_of(at % cells);
          if (flags[at] != 0 && (cut_mesh_ == nullptr || cut_mesh_->leaf(leaf).volume(cell) > 0))
            place = box().describe(box().center(leaves()[leaf], cell));
        }
      });
  return communicator().first_message(place);
}

void Probe::assign(const std::vector<Expression>& variables) {
  EvaluateJob job = compile(variables);
  job.results = grid_.pool(pool_);
  job.as_double = grid_.storage().precision == Precision::double_precision;
  job.by_slot = true;
  kernels_.evaluate(job, grid_.patch_count() * box().patch_shape()[2]);
}

std::optional<SamplePoint> Probe::locate(const Point& point) const {
  const Layout& layout = grid_.layout();
  for (int level = grid_.finest_level(); level >= 0; --level) {
    SamplePoint sample{0, {}, {}, point};
    Location location{level, {}};
    for (int axis = 0; axis < box().dimension; ++axis) {
      const int patches = box().patches(axis, level);
      const double cells =
          std::clamp((point[axis] - box().lower[axis]) / box().spacing(axis, level), 0.0,
                     static_cast<double>(patches) * patch_edge);
      location.index[axis] = std::min(static_cast<int>(cells / patch_edge), patches - 1);
      const double from_first_center = cells - location.index[axis] * patch_edge - 0.5;
      // Round-off in a point meant for a centre must not mix in the next cell.
      const double nearest = std::round(from_first_center);
      const double offset =
          std::abs(from_first_center - nearest) < 1e-9 ? nearest : from_first_center;
      sample.lower_cell[axis] = static_cast<int>(std::floor(offset));
      sample.weights[axis] = offset - std::floor(offset);
    }
    const int leaf = layout.neighborhood.find(location);
    if (leaf < 0 || !layout.neighborhood.is_own(leaf)) continue;
    sample.patch = layout.patch_of_leaf[leaf];
    return sample;
  }
  return std::nullopt;
}

std::vector<double> Probe::sample(const std::vector<Expression>& quantities,
                                  std::span<const Point> points) {
  std::vector<SamplePoint> mine;
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < points.size(); ++number) {
    if (const auto sample = locate(points[number])) {
      mine.push_back(*sample);
      numbers.push_back(number);
    }
  }
  grid_.fill_halos(view());
  const std::size_t width = quantities.size();
  Buffer<SamplePoint> on_device(grid_.device());
  on_device.assign(mine);
  const Buffer<double> results(grid_.device(), mine.size() * width);
  const EvaluateJob job = compile(quantities);
  kernels_.sample({job.mesh, on_device.data(), job.code, job.outputs, results.data(), cut_view()},
                  static_cast<int>(mine.size()));

  const std::vector<double> found = results.to_host(results.capacity());
  std::vector<double> values(points.size() * width);
  for (std::size_t i = 0; i < found.size(); ++i)
    values[numbers[i / width] * width + i % width] += found[i];
  for (const std::size_t number : numbers) {
    if (cut_mesh_ != nullptr && cut_mesh_->solid().hides(points[number]))
      std::fill_n(values.data() + number * width, width, NAN);
  }
  communicator().reduce(std::span(values), MPI_SUM);
  return values;
}

std::uint64_t Probe::checksum() {
  Buffer<std::uint64_t> sum(grid_.device(), 1);
  sum.zero();
  kernels_.checksum({view(), sum.data()}, grid_.patch_count());
  return communicator().sum(sum.to_host(1)[0]);
}

}  // namespace squall
