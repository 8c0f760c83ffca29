#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "amr/mesh/box.hpp"

namespace squall {

/// One problem, run on several numbers of ranks.
struct Study {
  std::string problem;
  bool is_weak = false;
  std::vector<int> ranks;                 ///< ascending
  std::optional<std::int64_t> max_steps;  ///< a run that stops there has done its part

  [[nodiscard]] const char* kind() const { return is_weak ? "weak" : "strong"; }
};

/// One tile for each rank, in a brick as near to a cube as the count allows.
std::vector<int> tiles_for(int ranks, int dimension);

/// The names of a study's files, and the rules for replacing an earlier study's.
class StudyFolder {
 public:
  explicit StudyFolder(std::filesystem::path path) : path_(std::move(path)) {}

  /// Creates the folder and records the study. Throws `InputError`, with nothing changed, if that
  /// would replace results without leave.
  void prepare(const Study& study, const std::string& problem_text, bool overwrite) const;
  /// What `prepare` recorded. Throws `InputError`.
  [[nodiscard]] Study read_study() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path problem() const { return path_ / "study-problem.toml"; }
  [[nodiscard]] std::filesystem::path table() const { return path_ / "scaling.md"; }
  [[nodiscard]] std::filesystem::path figures() const { return path_ / "scaling.json"; }
  [[nodiscard]] std::filesystem::path plot() const { return path_ / "scaling.svg"; }
  [[nodiscard]] std::filesystem::path run(int ranks) const;
  [[nodiscard]] std::filesystem::path job(int ranks) const { return run(ranks).concat(".sh"); }
  [[nodiscard]] std::filesystem::path summary(int ranks) const {
    return run(ranks) / "summary.json";
  }

 private:
  [[nodiscard]] std::filesystem::path plan() const { return path_ / "study.json"; }
  [[nodiscard]] std::vector<std::filesystem::path> files_in_the_way(const Study& study) const;

  std::filesystem::path path_;
};

}  // namespace squall
