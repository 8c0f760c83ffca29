#include "io/snapshot/reader.hpp"

#include <fmt/format.h>

#include "amr/errors.hpp"
#include "io/snapshot/format.hpp"

namespace squall {
namespace {

template <class Work>
auto reading(const std::filesystem::path& path, Work&& work) {
  try {
    return work();
  } catch (const hdf5::Error& error) {
    throw InputError(
        fmt::format("{}: cannot be read as a snapshot: {}", path.string(), error.what()));
  }
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw hdf5::Error(otherwise);
}

hdf5::Group open(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  require(!error, error.message());
  require(is_regular_file(status) && path.extension() != ".series",
          "Name one snapshot, such as snapshot_00000.hdf in a run's output folder");
  return hdf5::Group::open_file(path);
}

hdf5::Group level_group(const hdf5::Group& file, std::size_t number) {
  return file.group("VTKHDF").group(level_group_name(number));
}

}  // namespace

Snapshot::Snapshot(std::filesystem::path path)
    : path_(std::move(path)), file_(reading(path_, [&] { return open(path_); })) {
  reading(path_, [&] {
    read_description();
    for (std::size_t number = 0; number < levels_.size(); ++number) read_level(number);
  });
}

void Snapshot::read_description() {
  require(file_.has("Squall"), "It is an HDF5 file that Squall did not write");
  const hdf5::Group group = file_.group("Squall");
  const int version = group.number<int>("format_version");
  require(version == snapshot_format_version,
          fmt::format("It is in format {}, and this version of Squall reads format {}", version,
                      snapshot_format_version));
  has_bodies_ = group.has(bodies_group_name);
  time_ = group.number<double>("time");
  step_ = group.number<std::int64_t>("step");
  box_.dimension = group.number<int>("dimension");
  require(box_.dimension >= 1 && box_.dimension <= 3, "Its dimension is not 1, 2 or 3");
  group.get_list("lower", box_.lower);
  group.get_list("upper", box_.upper);
  group.get_list("cells", box_.cells);

  std::vector<int> levels(file_.group("VTKHDF").names().size());
  group.get_list("levels", levels);
  for (const int level : levels) {
    require(level >= 0 && level < level_capacity, "A level's number is out of range");
    levels_.push_back({level, 0, {}});
  }
}

void Snapshot::read_level(std::size_t number) {
  Level& level = levels_[number];
  const hdf5::Group group = level_group(file_, number);
  const hdf5::Dataset boxes = group.dataset("AMRBox");
  const auto padding = group.number<std::int64_t>("padding_boxes");
  require(boxes.shape().columns == bounds_per_box && padding >= 0 && padding < boxes.shape().rows,
          "AMRBox has the wrong shape");
  level.bounds.resize((boxes.shape().rows - padding) * bounds_per_box);
  boxes.read(0, std::span(level.bounds));
  for (std::size_t n = 0; n < level.bounds.size(); n += bounds_per_box) {
    level.cells += cells_within(std::span(level.bounds).subspan(n));
  }

  const hdf5::Group cell_data = group.group("CellData");
  std::vector<Field> fields;
  for (const std::string& name : cell_data.names()) {
    if (name == ghost_array_name) continue;
    const hdf5::Dataset dataset = cell_data.dataset(name);
    const auto [rows, columns] = dataset.shape();
    require(rows == level.cells + padding && (columns == 1 || columns == 3),
            fmt::format("The size of {} does not match the boxes of level {}", name, level.level));
    fields.push_back({name, static_cast<int>(columns)});
    single_precision_ = dataset.bytes_per_value() == sizeof(float);
  }
  require(number == 0 || fields == fields_, "Its levels hold different fields");
  fields_ = std::move(fields);
}

void Snapshot::read(const Field& field, std::size_t number, std::int64_t first_cell,
                    std::span<double> values) const {
  reading(path_, [&] {
    level_group(file_, number).group("CellData").dataset(field.name).read(first_cell, values);
  });
}

}  // namespace squall
