#include "src/run/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "io/files.hpp"

namespace squall {
namespace {

namespace fs = std::filesystem;

/// Tells our problem.toml from a user's own file of that name.
constexpr std::string_view problem_mark = "# Written by Squall: the problem as it was run.";

bool starts_with_mark(const fs::path& file) {
  std::string start(problem_mark.size(), '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == problem_mark;
}

/// What follows the last underscore, or 0.
std::size_t number_in(const fs::path& file) {
  const std::string stem = file.stem();
  std::size_t number = 0;
  std::from_chars(stem.data() + (stem.rfind('_') + 1), stem.data() + stem.size(), number);
  return number;
}

/// Only its problem file tells an earlier run's lines from a user's own line_notes.csv.
std::vector<Line> lines_of(const fs::path& problem_file, const Communicator& communicator) {
  try {
    return load_problem(problem_file, {}, communicator).output.lines;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const Problem& problem, bool overwrite,
                           const Communicator& communicator)
    : path_(std::move(path)) {
  for (const auto& lines : {problem.output.lines, lines_of(this->problem(), communicator)}) {
    for (const Line& line : lines) line_names_.push_back(line.name);
  }
  std::optional<std::string> refusal;
  write_on_root<InputError>(communicator, [&] { refusal = objection(overwrite); });
  if (const auto message = communicator.first_message(refusal)) throw InputError(*message);
}

void OutputFolder::prepare(const Problem& problem, const Communicator& communicator) const {
  write_on_root<InputError>(communicator, [&] {
    fs::create_directories(path_);
    // The summary goes first, so that no remains look like a finished run. The problem file may
    // be the only copy of the one being run, and is replaced in one move.
    fs::remove(summary());
    for (const fs::path& file : results()) {
      if (file != this->problem()) fs::remove(file);
    }
    write_whole_file(this->problem(), fmt::format("{}\n{}", problem_mark, problem.complete_text));
  });
}

fs::path OutputFolder::snapshot(std::size_t number) const {
  return path_ / fmt::format("snapshot_{:05}.hdf", number);
}

fs::path OutputFolder::line(const std::string& name, std::optional<std::size_t> number) const {
  return path_ / (number ? fmt::format("line_{}_{:05}.csv", name, *number)
                         : fmt::format("line_{}.csv", name));
}

bool OutputFolder::is_result(fs::path file) const {
  if (file.extension() == partial_suffix) file.replace_extension();
  const std::size_t number = number_in(file);
  std::vector ours{problem(), summary(), history(), series(), last_good(), snapshot(number)};
  for (const std::string& name : line_names_) {
    ours.insert(ours.end(), {line(name, number), line(name, std::nullopt)});
  }
  return std::find(ours.begin(), ours.end(), file) != ours.end();
}

std::vector<fs::path> OutputFolder::results() const {
  std::vector<fs::path> found;
  if (!fs::exists(path_)) return found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (is_result(entry.path())) found.push_back(entry.path());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<std::string> OutputFolder::objection(bool overwrite) const {
  const std::vector<fs::path> found = results();
  if (fs::exists(problem()) && !starts_with_mark(problem())) {
    return fmt::format(
        "{} was not written by Squall, and the run would replace it; rename it, or choose another "
        "folder with --output",
        problem().string());
  }
  if (found.empty() || overwrite) return std::nullopt;
  return fmt::format(
      "{} already holds results, such as {}; add --overwrite to replace them, or choose another "
      "folder with --output",
      path_.string(), found.front().filename().string());
}

}  // namespace squall
