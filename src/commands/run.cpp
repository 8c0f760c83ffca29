#include <fmt/format.h>

#include "src/commands/commands.hpp"
#include "src/commands/guard.hpp"
#include "src/run/loop.hpp"
#include "src/run/summary.hpp"

namespace squall {
namespace {

/// Divides the process's time into set-up, stepping and output. Made when the set-up ends.
class RunTimer {
 public:
  explicit RunTimer(Device& device) : device_(device) {
    device_.finish();
    phases_of_setup_ = device_.phase_seconds();
    setup_seconds_ = process_clock.seconds();
  }

  Timings stop(double output_seconds) {
    device_.finish();
    Timings timings{process_clock.seconds() - setup_seconds_ - output_seconds,
                    device_.phase_seconds()};
    for (auto& [name, seconds] : timings.phases) seconds -= phases_of_setup_[name];
    timings.phases["setup"] = setup_seconds_;
    timings.phases["output"] = output_seconds;
    return timings;
  }

 private:
  Device& device_;
  std::map<std::string, double> phases_of_setup_;
  double setup_seconds_ = 0;
};

void say_opening(Console& console, const Problem& problem, Simulation& simulation) {
  const Solution& solution = simulation.solver->solution();
  const Scheme& scheme = problem.flow.scheme;
  console.say("problem", fmt::format("{} ({}, {} precision)", problem.name, scheme.method,
                                     precision_name(scheme.precision)));
  for (const std::string& note : problem.unused) console.say("unused", note);
  console.say("device", describe_machine(*simulation.device, solution.communicator()));
  console.say("mesh", describe_mesh(solution));
}

void say_closing(Console& console, const OutputFolder& folder, const Progress& progress,
                 const Outcome& outcome, const Timings& timings) {
  console.say(status_name(outcome.status),
              fmt::format("at t = {:.6g} after {} steps, in {} ({:.2e} cell updates/s)",
                          progress.time, progress.steps, describe_seconds(process_clock.seconds()),
                          updates_per_second(progress, timings)));
  console.say("output", folder.path());
  std::error_code ignored;
  if (exists(folder.last_good(), ignored)) {
    console.say("", fmt::format("{} holds the state before the failure",
                                folder.last_good().filename().string()));
  } else if (exists(folder.series(), ignored)) {
    console.say("view", "paraview " + shell_word(folder.series()));
    console.say("", "press Apply, change Outline to Surface or add a Slice, and pick a field");
  }
}

ExitStatus exit_status(Status status) {
  if (status == Status::finished) return ExitStatus::done;
  return status == Status::stopped ? ExitStatus::stopped : ExitStatus::failed;
}

}  // namespace

ExitStatus run_command(const RunOptions& options, const Communicator& communicator) {
  const Problem problem =
      load_problem(options.problem.file_or_name, options.problem.overrides, communicator);
  const OutputFolder folder(options.output.value_or("output/" + problem.name), problem,
                            options.overwrite, communicator);
  Simulation simulation = set_up(problem, options.problem.device, communicator);
  Recorder recorder(problem, folder, simulation);
  const StopSignals signals;
  folder.prepare(problem, communicator);

  Console console(problem.time, options.quiet || !communicator.is_root());
  say_opening(console, problem, simulation);
  RunTimer timer(*simulation.device);
  const Outcome outcome = run_loop(problem, *simulation.solver, recorder, console, signals);
  const Timings timings = timer.stop(recorder.seconds());

  console.clear();
  if (outcome.status != Status::finished && communicator.is_root()) {
    print_error(fmt::format("the run {}: {}", status_name(outcome.status), outcome.reason));
  }
  const std::string summary = summary_text(problem, simulation, outcome, timings);
  write_on_root(communicator, [&] { write_whole_file(folder.summary(), summary); });
  say_closing(console, folder, simulation.solver->progress(), outcome, timings);
  return exit_status(outcome.status);
}

}  // namespace squall
