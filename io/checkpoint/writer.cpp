#include "io/checkpoint/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/checkpoint/format.hpp"
#include "io/files.hpp"
#include "io/hdf5.hpp"

namespace squall {
namespace {

class CheckpointWriter {
 public:
  CheckpointWriter(const std::filesystem::path& path, const SolverState& state,
                   const Notes& run_notes, std::string_view history)
      : path_(path),
        pending_(path),
        state_(state),
        communicator_(state.solution.communicator()),
        notes_(communicator_.is_root() ? notes_text({state.notes, run_notes}) : ""),
        history_(communicator_.is_root() ? history : ""),
        notes_bytes_(communicator_.sum(std::ssize(notes_))),
        history_bytes_(communicator_.sum(std::ssize(history_))),
        first_leaf_(communicator_.sum_below(std::ssize(state.solution.leaves()))),
        values_{communicator_.sum(std::ssize(state.solution.leaves())),
                std::int64_t{state.variables} * state.solution.box().patch_cells()} {}

  void write() {
    write_on_root(communicator_, [&] { pending_.require_room(file_bytes()); });
    attempt([&] {
      hdf5::Group file = hdf5::Group::create_file(pending_.partial_path(), communicator_,
                                                  hdf5::Structure::checksummed);
      state_.precision == Precision::single_precision ? fill<float>(file) : fill<double>(file);
      file.close();
    });
    throw_any_failure();
    // Each node has a cache of its own.
    attempt([&] { Descriptor(pending_.partial_path()).sync(); });
    throw_any_failure();
    write_on_root(communicator_, [&] {
      pending_.commit();
      Descriptor(absolute(path_).parent_path()).sync();
    });
  }

 private:
  /// A little over the truth.
  [[nodiscard]] std::size_t file_bytes() const {
    constexpr std::size_t structure = 1 << 12;
    const std::size_t leaf_bytes =
        values_.columns * bytes_of(state_.precision) + numbers_per_leaf * sizeof(int);
    return structure + notes_bytes_ + history_bytes_ + values_.rows * leaf_bytes;
  }

  /// Keeps a failure for later, so that this rank still meets the others.
  template <class Work>
  void attempt(Work&& work) {
    try {
      work();
    } catch (const hdf5::Error& error) {
      failure_ = failure_.value_or(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
      failure_ = failure_.value_or(error.code().message());
    }
  }

  void throw_any_failure() const {
    if (const auto message = communicator_.first_message(failure_)) {
      throw RunError(fmt::format("cannot write {}: {}", path_.string(), *message));
    }
  }

  template <class Real>
  void fill(hdf5::Group& file) {
    using hdf5::Type;
    file.set_number("format_version", checkpoint_format_version);
    const auto checksums = file.create_dataset("checksums", Type::int64, {part_count});
    const auto notes = file.create_dataset("notes", Type::uint8, {notes_bytes_});
    const auto history = file.create_dataset("history", Type::uint8, {history_bytes_});
    const auto leaves =
        file.create_dataset("leaves", Type::int32, {values_.rows, numbers_per_leaf});
    const auto values = file.create_dataset("values", hdf5::type_of<Real>(), values_);
    file.flush();  // While there is room: ranks that fail to write the structure wait for ever.

    std::array<std::int64_t, part_count> sums{};
    attempt([&] {
      sums = {write_text(notes, notes_), write_text(history, history_), write_leaves(leaves),
              write_values<Real>(values)};
    });
    communicator_.reduce(std::span<std::int64_t>(sums), MPI_SUM);
    if (communicator_.is_root()) checksums.write(0, std::span<const std::int64_t>(sums));
  }

  /// These three return this rank's share of the checksum.
  static std::int64_t write_text(const hdf5::Dataset& dataset, std::string_view text) {
    dataset.write(0, std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
    return checksum_of_text(text);
  }

  [[nodiscard]] std::int64_t write_leaves(const hdf5::Dataset& dataset) const {
    std::vector<int> rows;
    for (const auto& [level, index] : state_.solution.leaves()) {
      rows.insert(rows.end(), {level, index[0], index[1], index[2]});
    }
    dataset.write(first_leaf_, std::span<const int>(rows));
    return checksum_of_rows(std::as_bytes(std::span(rows)), numbers_per_leaf * sizeof(int),
                            first_leaf_);
  }

  template <class Real>
  [[nodiscard]] std::int64_t write_values(const hdf5::Dataset& dataset) const {
    std::vector<Expression> variables(state_.variables);
    for (int n = 0; n < state_.variables; ++n) variables[n] = Expression::stored(n);
    const std::size_t leaf_bytes = values_.columns * sizeof(Real);
    const std::size_t batch_leaves = std::max<std::size_t>(checkpoint_batch_bytes / leaf_bytes, 1);
    const std::size_t count = state_.solution.leaves().size();
    const Descriptor file(pending_.partial_path());
    std::vector<Real> batch;
    std::int64_t sum = 0;
    for (std::size_t done = 0; done < count; done += batch_leaves) {
      const std::int64_t row = first_leaf_ + static_cast<std::int64_t>(done);
      batch.resize(std::min(batch_leaves, count - done) * values_.columns);
      state_.solution.read(variables, done, std::span(batch));
      sum += checksum_of_rows(std::as_bytes(std::span(batch)), leaf_bytes, row);
      dataset.write(row, std::span<const Real>(batch));
      file.start_sync();
    }
    return sum;
  }

  std::filesystem::path path_;
  PendingFile pending_;
  const SolverState& state_;
  Communicator communicator_;
  std::string notes_;
  std::string_view history_;
  std::int64_t notes_bytes_;
  std::int64_t history_bytes_;
  std::int64_t first_leaf_;
  hdf5::Shape values_;
  std::optional<std::string> failure_;
};

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const SolverState& state,
                      const Notes& run_notes, std::string_view history) {
  CheckpointWriter(path, state, run_notes, history).write();
}

}  // namespace squall
