// The command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <map>

#include "amr/errors.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/guard.hpp"
#include "src/commands/scale.hpp"
#include "src/run/deadline.hpp"
#include "src/version.hpp"

namespace squall {
namespace {

constexpr const char* examples = R"(Examples:
  squall problems                        list the shipped problems
  squall run sedov-3d                    run one; results go to output/sedov-3d
  squall problems sod > tube.toml        start a problem of your own
  squall check tube.toml                 see every setting, the mesh and the memory
  mpirun -n 4 squall run tube.toml       run on four ranks
  squall run --help                      the options of a command

Exit status: 0 done, 1 the run failed, 2 bad input, 3 stopped short.)";

constexpr const char* run_examples = R"(Examples:
  squall run sod --set 'mesh.cells=[1024]' --output output/sod-fine
  squall run blast.toml --device gpu --set solver.precision=single --overwrite
  srun squall run blast.toml --resume --walltime 12:00:00)";

constexpr const char* scale_examples = R"(Examples:
  squall scale blast --ranks 1,2,4,8 --strong --device cpu --set time.max_steps=20
  squall scale uniform --ranks 4,32,256 --weak --slurm --header site.sh --ranks-per-node 4
  squall scale --collect output/uniform-weak)";

/// What the arguments ask for; set by the command that they name.
using Action = std::function<ExitStatus()>;

/// Adds a command whose options live as long as the application.
template <class Options, class Function>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, Action& action, const char* name,
                                           const char* description, Function function) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, description)->footer("");
  command->callback([&action, options, function] {
    action = [options, function] {
      if constexpr (std::is_invocable_v<Function, Options>) {
        return without_mpi([&] { return function(*options); });
      } else {
        return with_mpi([&](const Communicator& world) { return function(*options, world); });
      }
    };
  });
  return {*command, *options};
}

void add_device_option(CLI::App& command, DeviceChoice& device) {
  static const std::map<std::string, DeviceChoice> choices{
      {"auto", DeviceChoice::automatic}, {"cpu", DeviceChoice::cpu}, {"gpu", DeviceChoice::gpu}};
  command
      .add_option_function<std::string>(
          "--device", [&device](const std::string& name) { device = choices.at(name); },
          "Where to compute; auto, the default, takes a GPU if there is one")
      ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
      ->type_name("auto|cpu|gpu");
}

std::string refuse_empty(const std::string& name) {
  return name.empty() ? "the name is empty" : "";
}

void add_walltime_option(CLI::App& command, std::optional<double>& seconds) {
  command
      .add_option_function<std::string>(
          "--walltime", [&seconds](const std::string& text) { seconds = parse_walltime(text); },
          "Write a checkpoint and stop before this much time has passed")
      ->check([](const std::string& text) {
        return parse_walltime(text) ? "" : "give hours, minutes and seconds, as in 01:30:00";
      })
      ->type_name("HH:MM:SS");
}

void add_problem_options(CLI::App& command, ProblemOptions& options) {
  command
      .add_option("PROBLEM", options.file_or_name, "A problem file, or a shipped problem's name")
      ->required();
  command.add_option("--set", options.overrides, "Change a setting; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_device_option(command, options.device);
}

void add_problem_commands(CLI::App& app, Action& action) {
  auto [run, run_options] =
      add_command<RunOptions>(app, action, "run", "Run a problem", run_command);
  add_problem_options(run, run_options.problem);
  run.add_option("--output", run_options.output, "The output folder; default: output/NAME")
      ->check(refuse_empty)
      ->type_name("DIR");
  run.add_flag("--overwrite", run_options.overwrite, "Replace the results of an earlier run");
  run.add_flag("--resume", run_options.resume, "Go on from the checkpoint, if there is one")
      ->excludes("--overwrite");
  add_walltime_option(run, run_options.walltime_seconds);
  run.add_flag("--quiet", run_options.quiet, "Print nothing but errors");
  run.footer(run_examples);

  auto [check, check_options] = add_command<ProblemOptions>(
      app, action, "check", "Validate a problem; print its settings, cell count and memory",
      check_command);
  add_problem_options(check, check_options);

  auto [problems, name] = add_command<std::optional<std::string>>(
      app, action, "problems", "List the shipped problems, or print one to start from",
      problems_command);
  problems.add_option("NAME", name, "The problem to print");

  add_command<std::nullptr_t>(app, action, "keys", "Describe every key of the problem file",
                              [](std::nullptr_t) { return keys_command(); });
}

void add_snapshot_commands(CLI::App& app, Action& action) {
  auto [info, path] =
      add_command<std::string>(app, action, "info", "Describe a snapshot", info_command);
  info.add_option("SNAPSHOT", path, "Such as output/sod/snapshot_00001.hdf")->required();

  auto [diff, options] = add_command<DiffOptions>(
      app, action, "diff", "Compare two snapshots; the exit status is 1 if they differ",
      diff_command);
  diff.add_option("A", options.first, "A snapshot")->required();
  diff.add_option("B", options.second, "Another, on the same mesh")->required();
  diff.add_option("--tolerance", options.tolerance,
                  "The largest absolute difference that counts as none; default: 0");
}

void add_bench_command(CLI::App& app, Action& action) {
  auto [bench, options] = add_command<BenchOptions>(
      app, action, "bench", "Time every solver on this machine", bench_command);
  add_device_option(bench, options.device);
  bench.add_option("--seconds", options.seconds, "How long to time each case; default: 0.25");
  bench.add_option("--only", options.only, "Time only the rows with these words, as in 'ctu ppm'")
      ->type_name("TEXT");
  bench.add_flag("--poisson", options.poisson, "Time the multigrid's Poisson solves instead")
      ->excludes("--only");
  bench.add_flag("--json", options.json, "Print JSON instead of a table");
}

void add_scale_command(CLI::App& app, Action& action) {
  auto [scale, options] = add_command<ScaleOptions>(
      app, action, "scale", "Run a strong or weak scaling study", scale_command);
  const CLI::Validator count = CLI::Range(1, 1 << 24).description("");
  add_problem_options(scale, options.problem);
  scale.get_option("PROBLEM")->required(false);
  scale.add_option("--ranks", options.ranks, "The numbers of ranks to run on")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(count)
      ->type_name("N,N,...");
  scale.add_flag("--strong", options.strong, "Run the same problem each time");
  scale.add_flag("--weak", options.weak, "Give each rank a copy of the box");
  scale.add_option("--threads", options.threads, "OpenMP threads in each rank; default: 1")
      ->check(count);
  scale
      .add_option("--launcher", options.launcher,
                  "Shell text that goes before -n RANKS; default: mpirun, or with --slurm srun")
      ->check(refuse_empty);
  scale.add_option("--output", options.output, "The folder; default: output/NAME-strong or -weak")
      ->check(refuse_empty)
      ->type_name("DIR");
  scale.add_flag("--overwrite", options.overwrite, "Replace the results of an earlier study");
  CLI::Option* slurm = scale.add_flag("--slurm", options.slurm, "Write job scripts; run nothing");
  scale.add_option("--header", options.header, "Your site's #SBATCH lines and module commands")
      ->needs(slurm)
      ->type_name("FILE");
  slurm->needs(scale.add_option("--ranks-per-node", options.ranks_per_node, "For the job scripts")
                   ->needs(slurm)
                   ->check(count));
  scale.add_option("--collect", options.collect, "Report on the jobs of the study in DIR")
      ->check(refuse_empty)
      ->type_name("DIR");
  scale.footer(scale_examples);
}

void add_doctor_command(CLI::App& app, Action& action) {
  auto [doctor, device] = add_command<DeviceChoice>(
      app, action, "doctor", "Check the build, the GPUs, the cores and MPI; also under mpirun",
      doctor_command);
  add_device_option(doctor, device);
}

/// Starts MPI, since a launcher gives the same wrong arguments to every rank.
ExitStatus refuse(const CLI::App& app, const CLI::ParseError& error) {
  std::string message = fmt::format("{}; see squall --help", error.what());
  if (const auto commands = app.get_subcommands(); !commands.empty()) {
    message = fmt::format("{}; see squall {} --help", error.what(), commands[0]->get_name());
  } else if (const auto words = app.remaining(); !words.empty()) {
    message = fmt::format("there is no command \"{}\"; see squall --help", words[0]);
  }
  return with_mpi([&](const Communicator&) -> ExitStatus { throw InputError(message); });
}

ExitStatus obey(int argc, char** argv) {
  CLI::App app("Squall: compressible flow on adaptive meshes, on GPUs and CPUs.", "squall");
  app.set_version_flag("--version", "squall " + std::string(version()));
  app.footer(examples);
  app.require_subcommand(0, 1);
  Action action = [&] {
    std::cerr << app.help();
    return ExitStatus::bad_input;
  };
  add_problem_commands(app, action);
  add_snapshot_commands(app, action);
  add_bench_command(app, action);
  add_scale_command(app, action);
  add_doctor_command(app, action);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    return refuse(app, error);
  }
  return action();
}

}  // namespace
}  // namespace squall

int main(int argc, char** argv) {
  return static_cast<int>(squall::without_mpi([&] { return squall::obey(argc, argv); }));
}
