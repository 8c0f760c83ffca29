#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "amr/mesh/box.hpp"
#include "io/hdf5.hpp"

namespace squall {

/// A snapshot opened for reading. Needs no MPI. A file that is missing, damaged or not a snapshot
/// gives an `InputError`.
class Snapshot {
 public:
  struct Field {
    std::string name;
    int components = 1;

    bool operator==(const Field&) const = default;
  };

  struct Level {
    int level = 0;
    std::int64_t cells = 0;
    std::vector<int> bounds;  ///< `bounds_per_box` numbers for each box

    bool operator==(const Level&) const = default;
  };

  explicit Snapshot(std::filesystem::path path);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::int64_t step() const { return step_; }
  /// Does not say which sides are periodic.
  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] bool is_single_precision() const { return single_precision_; }
  [[nodiscard]] bool has_bodies() const { return has_bodies_; }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  /// Those that have leaves, from the coarsest.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

  /// Fills `values`, as [cell][component], from a cell of `levels()[number]` on.
  void read(const Field& field, std::size_t number, std::int64_t first_cell,
            std::span<double> values) const;

 private:
  void read_description();
  void read_level(std::size_t number);

  std::filesystem::path path_;
  hdf5::Group file_;
  double time_ = 0;
  std::int64_t step_ = 0;
  Box box_;
  bool single_precision_ = false;
  bool has_bodies_ = false;
  std::vector<Field> fields_;
  std::vector<Level> levels_;
};

}  // namespace squall
