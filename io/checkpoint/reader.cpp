#include "io/checkpoint/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace squall {

template <class Work>
void Checkpoint::together(Work&& work) const {
  std::optional<std::string> failure;
  try {
    work();
  } catch (const InputError& error) {
    failure = error.what();
  } catch (const hdf5::Error& error) {
    failure = fmt::format(
        "the checkpoint is damaged or cannot be read ({}); put a good copy in its place, or start "
        "again with --overwrite",
        error.what());
  }
  if (const auto message = communicator_.first_message(failure)) {
    throw InputError(fmt::format("{}: {}", path_.string(), *message));
  }
}

Checkpoint::Checkpoint(std::filesystem::path path, const Communicator& communicator)
    : path_(std::move(path)), communicator_(communicator) {
  together([&] { open(); });
}

void Checkpoint::open() {
  file_.emplace(hdf5::Group::open_file(path_));
  const int version = file_->number<int>("format_version");
  if (version > checkpoint_format_version) {
    throw InputError(
        fmt::format("the checkpoint is of format {}, which is newer than the {} that this Squall "
                    "reads; resume it with the version that wrote it",
                    version, checkpoint_format_version));
  }
  file_->dataset("checksums").read(0, std::span<std::int64_t>(checksums_));
  notes_ = parse_notes(read_text("notes", notes_part));
  if (communicator_.is_root()) history_ = read_text("history", history_part);
  const hdf5::Dataset values = file_->dataset("values");
  values_ = values.shape();
  value_bytes_ = values.bytes_per_value();
}

void Checkpoint::require_checksum(const std::string& name, CheckedPart part,
                                  std::int64_t found) const {
  if (found != checksums_[part]) throw hdf5::Error("The checksum of its " + name + " is wrong");
}

std::string Checkpoint::read_text(const std::string& name, CheckedPart part) const {
  const hdf5::Dataset dataset = file_->dataset(name);
  std::string text(dataset.shape().rows, '\0');
  dataset.read(0, std::span(reinterpret_cast<std::uint8_t*>(text.data()), text.size()));
  require_checksum(name, part, checksum_of_text(text));
  return text;
}

std::vector<Location> Checkpoint::read_leaves() {
  const auto start = [&](int rank) { return values_.rows * rank / communicator_.size(); };
  const std::int64_t first = start(communicator_.rank());
  std::vector<int> rows((start(communicator_.rank() + 1) - first) * numbers_per_leaf);
  together([&] { file_->dataset("leaves").read(first, std::span(rows)); });
  const std::int64_t sum = communicator_.sum(
      checksum_of_rows(std::as_bytes(std::span(rows)), numbers_per_leaf * sizeof(int), first));
  together([&] { require_checksum("leaves", leaves_part, sum); });

  std::vector<Location> leaves;
  for (std::size_t n = 0; n < rows.size(); n += numbers_per_leaf) {
    leaves.push_back({rows[n], {rows[n + 1], rows[n + 2], rows[n + 3]}});
  }
  return leaves;
}

template <class Real>
std::int64_t Checkpoint::read_batches(std::int64_t first, std::size_t count,
                                      const Receiver& receive) const {
  const hdf5::Dataset dataset = file_->dataset("values");
  const std::size_t batch_leaves = std::max<std::size_t>(checkpoint_batch_bytes / leaf_bytes(), 1);
  std::vector<Real> batch;
  std::int64_t sum = 0;
  for (std::size_t done = 0; done < count; done += batch_leaves) {
    const std::int64_t row = first + static_cast<std::int64_t>(done);
    batch.resize(std::min(batch_leaves, count - done) * values_.columns);
    dataset.read(row, std::span(batch));
    const auto bytes = std::as_bytes(std::span(batch));
    sum += checksum_of_rows(bytes, leaf_bytes(), row);
    receive(done * leaf_bytes(), bytes);
  }
  return sum;
}

void Checkpoint::read_values(std::size_t count, const Receiver& receive) {
  const std::int64_t first = communicator_.sum_below(static_cast<std::int64_t>(count));
  std::int64_t sum = 0;
  together([&] {
    sum = value_bytes_ == sizeof(float) ? read_batches<float>(first, count, receive)
                                        : read_batches<double>(first, count, receive);
  });
  sum = communicator_.sum(sum);
  together([&] { require_checksum("values", values_part, sum); });
}

}  // namespace squall
