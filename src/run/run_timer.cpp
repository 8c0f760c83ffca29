#include "src/run/run_timer.hpp"

#include "src/run/stopwatch.hpp"

namespace squall {
namespace {

constexpr std::string_view phase_prefix = "seconds_in_";

}  // namespace

RunTimer::RunTimer(Device& device) : device_(device) {
  device_.finish();
  phases_of_setup_ = device_.phase_seconds();
  setup_seconds_ = process_clock.seconds();
}

Timings RunTimer::read(const OutputSeconds& output) const {
  device_.finish();
  const double now = process_clock.seconds();
  Timings timings = earlier_;
  timings.step_seconds += now - setup_seconds_ - output.all;
  timings.wall_seconds += now;
  timings.checkpoint_seconds += output.checkpoints;
  for (const auto& [name, seconds] : device_.phase_seconds()) timings.phases[name] += seconds;
  for (const auto& [name, seconds] : phases_of_setup_) timings.phases[name] -= seconds;
  timings.phases["setup"] += setup_seconds_;
  timings.phases["output"] += output.all;
  return timings;
}

void RunTimer::save(Notes& notes, const OutputSeconds& output,
                    const Communicator& communicator) const {
  const Timings timings = read(output);
  notes.values["step_seconds"] = timings.step_seconds;
  notes.values["wall_seconds"] = timings.wall_seconds;
  notes.values["checkpoint_seconds"] = timings.checkpoint_seconds;
  notes.values["resumes"] = timings.resumes;
  for (const auto& [name, seconds] : timings.phases) {
    notes.values[std::string(phase_prefix) + name] =
        communicator.sum(seconds) / communicator.size();
  }
}

void RunTimer::restore(const Notes& notes) {
  earlier_.step_seconds = notes.get<double>("step_seconds");
  earlier_.wall_seconds = notes.get<double>("wall_seconds");
  earlier_.checkpoint_seconds = notes.get<double>("checkpoint_seconds");
  earlier_.resumes = notes.get<std::int64_t>("resumes") + 1;
  for (const auto& entry : notes.values) {
    const std::string& name = entry.first;
    if (!name.starts_with(phase_prefix)) continue;
    earlier_.phases[name.substr(phase_prefix.size())] = notes.get<double>(name);
  }
}

}  // namespace squall
