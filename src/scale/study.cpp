#include "src/scale/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/files.hpp"

namespace squall {

namespace fs = std::filesystem;

std::vector<int> tiles_for(int ranks, int dimension) {
  std::vector<int> primes;
  for (int factor = 2; ranks > 1; ++factor) {
    for (; ranks % factor == 0; ranks /= factor) primes.push_back(factor);
  }
  std::vector<int> tiles(dimension, 1);
  std::reverse(primes.begin(), primes.end());
  for (const int prime : primes) *std::ranges::min_element(tiles) *= prime;
  return tiles;
}

fs::path StudyFolder::run(int ranks) const { return path_ / fmt::format("ranks-{}", ranks); }

std::vector<fs::path> StudyFolder::files_in_the_way(const Study& study) const {
  std::vector files{table(), figures(), plot(), plan(), problem()};
  std::vector<int> counts = study.ranks;
  // An earlier study's scripts would run this study's problem.
  if (fs::exists(plan())) std::ranges::copy(read_study().ranks, std::back_inserter(counts));
  for (const int ranks : counts) files.push_back(job(ranks));
  for (const int ranks : study.ranks) {
    files.insert(files.end(), {summary(ranks), run(ranks) / "checkpoint.h5"});
  }
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  return files;
}

void StudyFolder::prepare(const Study& study, const std::string& problem_text,
                          bool overwrite) const {
  const std::vector<fs::path> found = files_in_the_way(study);
  if (!found.empty() && !overwrite) {
    throw InputError(fmt::format(
        "{} already holds a study's files, such as {}; add --overwrite to replace them, or choose "
        "another folder with --output",
        path_.string(), found.front().lexically_relative(path_).string()));
  }
  fs::create_directories(path_);
  for (const fs::path& file : found) fs::remove(file);
  nlohmann::ordered_json record{
      {"problem", study.problem}, {"weak", study.is_weak}, {"ranks", study.ranks}};
  if (study.max_steps) record["max_steps"] = *study.max_steps;
  // A file's name need not be UTF-8.
  write_whole_file(plan(),
                   record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  write_whole_file(problem(), problem_text);
}

Study StudyFolder::read_study() const {
  try {
    const auto record = nlohmann::ordered_json::parse(std::ifstream(plan()));
    Study study{record.at("problem"), record.at("weak"), record.at("ranks"), std::nullopt};
    if (record.contains("max_steps")) study.max_steps = record["max_steps"].get<std::int64_t>();
    return study;
  } catch (const nlohmann::json::exception&) {
    throw InputError(
        fmt::format("{} is missing, or is not the one that squall scale wrote", plan().string()));
  }
}

}  // namespace squall
