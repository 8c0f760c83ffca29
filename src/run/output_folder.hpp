#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "src/case/problem.hpp"

namespace squall {

/// The names of a run's files, and the rules for replacing an earlier run's.
class OutputFolder {
 public:
  /// Changes nothing. Throws `InputError` if the run would replace what it may not. Collective.
  OutputFolder(std::filesystem::path path, const Problem& problem, bool overwrite,
               const Communicator& communicator);

  /// Creates the folder, removes the earlier run's files and writes problem.toml. Throws
  /// `InputError`. Collective.
  void prepare(const Problem& problem, const Communicator& communicator) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path problem() const { return path_ / "problem.toml"; }
  [[nodiscard]] std::filesystem::path summary() const { return path_ / "summary.json"; }
  [[nodiscard]] std::filesystem::path history() const { return path_ / "history.csv"; }
  [[nodiscard]] std::filesystem::path series() const { return path_ / "snapshot.hdf.series"; }
  [[nodiscard]] std::filesystem::path last_good() const { return path_ / "last_good.hdf"; }
  [[nodiscard]] std::filesystem::path snapshot(std::size_t number) const;
  /// Without a number, the last sample.
  [[nodiscard]] std::filesystem::path line(const std::string& name,
                                           std::optional<std::size_t> number) const;

 private:
  [[nodiscard]] bool is_result(std::filesystem::path file) const;
  [[nodiscard]] std::vector<std::filesystem::path> results() const;
  [[nodiscard]] std::optional<std::string> objection(bool overwrite) const;

  std::filesystem::path path_;
  std::vector<std::string> line_names_;  ///< of this run and of the earlier one
};

}  // namespace squall
