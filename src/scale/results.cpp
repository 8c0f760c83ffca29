#include "src/scale/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

namespace squall {
namespace {

using Json = nlohmann::ordered_json;

/// Why a summary does not count as the study's run on `ranks`.
std::optional<std::string> objection(const Json& summary, const Study& study, int ranks) {
  const bool took_all_steps = summary.at("status") == "stopped" &&
                              summary.at("steps").get<std::int64_t>() == study.max_steps;
  if (summary.contains("message") && !took_all_steps) {
    return fmt::format("{}: {}", summary.at("status").get<std::string>(),
                       summary["message"].get<std::string>());
  }
  if (summary.at("ranks") != ranks) {
    return fmt::format("MPI started it on {}; the launcher must belong to Squall's MPI library",
                       summary["ranks"].dump());
  }
  if (summary.at("cell_updates") == 0) return "it took no step";
  return std::nullopt;
}

Measurement measurement_of(const Json& summary) {
  Measurement run;
  summary.at("ranks").get_to(run.ranks);
  summary.at("threads").get_to(run.threads);
  run.device = fmt::format("{} ({})", summary.at("device").get<std::string>(),
                           summary.at("device_name").get<std::string>());
  summary.at("checksum").get_to(run.checksum);
  summary.at("cells").get_to(run.cells);
  summary.at("step_seconds").get_to(run.step_seconds);
  summary.at("updates_per_second").get_to(run.updates_per_second);
  summary.at("imbalance_per_level").get_to(run.imbalance_per_level);
  summary.at("bytes_sent").get_to(run.bytes_sent);
  const Json& phases = summary.at("phases");
  double rest = run.step_seconds + phases.at("output").get<double>();
  for (std::size_t i = 0; i + 1 < study_phases.size(); ++i) {
    rest -= phases.at(study_phases[i]).get_to(run.phases[i]);
  }
  run.phases.back() = std::max(rest, 0.0);
  return run;
}

void add_run(const StudyFolder& folder, int ranks, Results& results) {
  std::ifstream file(folder.summary(ranks));
  if (!file) return results.missing.push_back({ranks, "there is no summary.json"});
  try {
    const Json summary = Json::parse(file);
    if (const auto reason = objection(summary, results.study, ranks)) {
      return results.missing.push_back({ranks, *reason});
    }
    results.runs.push_back(measurement_of(summary));
  } catch (const Json::exception&) {
    results.missing.push_back({ranks, "its summary.json is damaged"});
  }
}

}  // namespace

std::string Results::title() const {
  const Measurement& first = runs.front();
  return fmt::format("{}: {} scaling on {}, {} thread{} a rank", study.problem, study.kind(),
                     first.device, first.threads, first.threads > 1 ? "s" : "");
}

Results collect(const StudyFolder& folder) {
  Results results{folder.read_study(), {}, {}};
  for (const int ranks : results.study.ranks) add_run(folder, ranks, results);
  for (Measurement& run : results.runs) {
    const Measurement& first = results.runs.front();
    run.speedup = run.updates_per_second / first.updates_per_second;
    run.efficiency = run.speedup * first.ranks / run.ranks;
  }
  return results;
}

std::size_t runs_reported(const StudyFolder& folder) {
  const Json report =
      Json::parse(std::ifstream(folder.figures()), nullptr, /*allow_exceptions=*/false);
  return report.contains("runs") ? report["runs"].size() : 0;
}

std::string results_json(const Results& results) {
  Json report{{"problem", results.study.problem},
              {"scaling", results.study.kind()},
              {"runs", Json::array()},
              {"missing", Json::array()}};
  for (const Measurement& run : results.runs) {
    Json phases;
    for (std::size_t i = 0; i < study_phases.size(); ++i) phases[study_phases[i]] = run.phases[i];
    report["runs"].push_back({{"ranks", run.ranks},
                              {"threads", run.threads},
                              {"device", run.device},
                              {"cells", run.cells},
                              {"step_seconds", run.step_seconds},
                              {"updates_per_second", run.updates_per_second},
                              {"speedup", run.speedup},
                              {"efficiency", run.efficiency},
                              {"phases", phases},
                              {"imbalance_per_level", run.imbalance_per_level},
                              {"bytes_sent", run.bytes_sent},
                              {"checksum", run.checksum}});
  }
  for (const auto& [ranks, reason] : results.missing) {
    report["missing"].push_back({{"ranks", ranks}, {"reason", reason}});
  }
  return report.dump(2) + '\n';
}

}  // namespace squall
