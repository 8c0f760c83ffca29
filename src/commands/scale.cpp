#include "src/commands/scale.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "io/files.hpp"
#include "src/case/problem.hpp"
#include "src/commands/guard.hpp"
#include "src/run/console.hpp"
#include "src/scale/results.hpp"
#include "src/scale/slurm.hpp"

namespace squall {
namespace {

namespace fs = std::filesystem;

void check_usage(const ScaleOptions& options) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* size = std::getenv(name);
    if (size == nullptr || std::string_view(size) == "1") continue;
    throw InputError("scale starts the ranks itself; run it without mpirun or srun");
  }
  if (options.collect) {
    if (options.problem.file_or_name.empty() && options.ranks.empty() && !options.output) return;
    throw InputError("--collect reads the study from its folder; give only: --collect DIR");
  }
  if (options.problem.file_or_name.empty() || options.ranks.empty() ||
      options.strong == options.weak) {
    throw InputError(
        "a study needs a problem, --ranks, and --strong or --weak, as in: squall scale blast "
        "--ranks 1,2,4 --strong");
  }
}

std::string tiling(const Problem& problem, int ranks) {
  return fmt::format("mesh.tiles=[{}]",
                     fmt::join(tiles_for(ranks, problem.flow.box.dimension), ","));
}

/// Refuses now what any of the runs would refuse on reading it.
Problem problem_to_study(const ScaleOptions& options) {
  const std::string& file = options.problem.file_or_name;
  const std::string text = problem_text(file);
  std::vector<std::string> overrides = options.problem.overrides;
  overrides.insert(overrides.end(), {"output.snapshots=false", "output.checkpoints=false"});
  Problem problem = parse_problem(text, file, overrides);
  if (!options.weak) return problem;
  if (problem.origins.contains("mesh.tiles")) {
    throw InputError(locate(problem, {"mesh.tiles", "--weak sets this itself; remove it"}));
  }
  for (const int ranks : options.ranks) {
    overrides.push_back(tiling(problem, ranks));
    parse_problem(text, file, overrides);
    overrides.pop_back();
  }
  return problem;
}

std::string launcher(const ScaleOptions& options) {
  if (options.launcher) return *options.launcher;
  // Some versions of srun do not take this from the job.
  if (options.slurm) return fmt::format("srun --cpus-per-task={}", options.threads);
  // mpirun may bind a rank, and so all its threads, to one core.
  return options.threads > 1 ? "mpirun --bind-to none" : "mpirun";
}

/// One run, for a shell in any folder.
std::string run_command_line(const ScaleOptions& options, const Problem& problem,
                             const StudyFolder& folder, int ranks) {
  constexpr std::array devices{"auto", "cpu", "gpu"};
  std::string line = fmt::format(
      "OMP_NUM_THREADS={} {} -n {} {} run {} --output {} --device {} --quiet", options.threads,
      launcher(options), ranks, shell_word(fs::read_symlink("/proc/self/exe")),
      shell_word(fs::absolute(folder.problem())), shell_word(fs::absolute(folder.run(ranks))),
      devices[static_cast<std::size_t>(options.problem.device)]);
  if (options.weak) line += " --set " + shell_word(tiling(problem, ranks));
  if (options.overwrite) return line + " --overwrite";
  // A job that is requeued, or submitted again, finds the files of its first try.
  return options.slurm ? line + " --resume" : line;
}

void write_report(const StudyFolder& folder, const Results& results) {
  const std::string table = results_table(results);
  write_whole_file(folder.table(), table);
  write_whole_file(folder.figures(), results_json(results));
  write_whole_file(folder.plot(), results_plot(results));
  fmt::print("{}\ntable    {}\nfigures  {}\nplot     {}\n", table, folder.table().string(),
             folder.figures().string(), folder.plot().string());
}

/// Returns whether every run is there.
bool report(const StudyFolder& folder, bool overwrite) {
  const Results results = collect(folder);
  if (results.runs.size() < runs_reported(folder) && !overwrite) {
    throw InputError(fmt::format("{} has more runs than are left; add --overwrite to replace it",
                                 folder.figures().string()));
  }
  if (results.runs.empty()) {
    for (const auto& [ranks, reason] : results.missing) {
      print_error(fmt::format("{} is missing: {}", folder.run(ranks).string(), reason));
    }
  } else {
    write_report(folder, results);
  }
  return results.missing.empty();
}

/// Stops at the first run that gives no result, as after Ctrl-C.
ExitStatus run_series(const ScaleOptions& options, const Problem& problem, const Study& study,
                      const StudyFolder& folder) {
  std::size_t started = 0;
  for (const int ranks : study.ranks) {
    const std::string line = run_command_line(options, problem, folder, ranks);
    fmt::print("{}\n", line);
    std::fflush(stdout);
    // The launcher is the user's own shell text. The summary tells more than its exit status.
    const int status = std::system(line.c_str());
    if (WIFSIGNALED(status) || collect(folder).runs.size() < ++started) break;
  }
  fmt::print("\n");
  return report(folder, options.overwrite) ? ExitStatus::done : ExitStatus::failed;
}

}  // namespace

ExitStatus scale_command(const ScaleOptions& options) {
  check_usage(options);
  if (options.collect) {
    const bool is_whole = report(StudyFolder(*options.collect), options.overwrite);
    return is_whole ? ExitStatus::done : ExitStatus::stopped;
  }
  const Problem problem = problem_to_study(options);
  const SiteHeader header = options.header ? read_site_header(*options.header) : SiteHeader{};
  Study study{problem.name, options.weak, options.ranks, problem.time.max_steps};
  std::ranges::sort(study.ranks);
  if (const auto twice = std::ranges::adjacent_find(study.ranks); twice != study.ranks.end()) {
    throw InputError(fmt::format("--ranks: {} is named twice; remove one", *twice));
  }
  const StudyFolder folder(
      options.output.value_or(fmt::format("output/{}-{}", problem.name, study.kind())));
  folder.prepare(study, problem.complete_text, options.overwrite);
  if (!options.slurm) return run_series(options, problem, study, folder);

  for (const int ranks : study.ranks) {
    write_whole_file(folder.job(ranks),
                     job_script(header, {ranks, options.ranks_per_node, options.threads},
                                run_command_line(options, problem, folder, ranks)));
    fmt::print("sbatch {}\n", shell_word(fs::absolute(folder.job(ranks))));
  }
  fmt::print("# Submit those. Once they have run:\n# squall scale --collect {}\n",
             shell_word(fs::absolute(folder.path())));
  return ExitStatus::done;
}

}  // namespace squall
