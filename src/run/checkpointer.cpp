#include "src/run/checkpointer.hpp"

#include <array>

namespace squall {

Checkpointer::Checkpointer(const Problem& problem, Solver& solver, Recorder& recorder,
                           const RunTimer& timer, std::optional<double> walltime_seconds)
    : problem_(problem),
      solver_(solver),
      recorder_(recorder),
      timer_(timer),
      communicator_(solver.solution().communicator()),
      deadline_(walltime_seconds),
      first_step_(solver.progress().steps) {}

Checkpointer::Cues Checkpointer::cues() const {
  const double minutes = problem_.output.checkpoint_minutes;
  std::array seen{StopSignals::received(),
                  static_cast<int>(minutes > 0 && since_checkpoint_.seconds() >= 60 * minutes),
                  static_cast<int>(deadline_.is_near(process_clock.seconds(), cells()))};
  communicator_.reduce(std::span<int>(seen), MPI_MAX);
  return {seen[0], seen[1] != 0, seen[2] != 0};
}

std::optional<std::string> Checkpointer::before_step() {
  deadline_.note_step(since_step_began_.seconds());
  const std::int64_t steps = recorder_.whole_steps();
  const auto interval = problem_.output.checkpoint_steps;
  Cues now = cues();
  // Timing a checkpoint may show that the deadline is not so near after all.
  if (now.is_timer_due || (interval && steps > first_step_ && steps % *interval == 0) ||
      (now.is_deadline_near && !deadline_.has_timed_a_checkpoint())) {
    write();
    now = cues();
  }
  since_step_began_ = {};
  if (now.signal != 0) return "received " + StopSignals::name(now.signal);
  if (now.is_deadline_near) return "the limit set by --walltime is near";
  return std::nullopt;
}

void Checkpointer::write() {
  if (!problem_.output.checkpoints || saved_step_ == recorder_.whole_steps()) return;
  const Stopwatch stopwatch;
  Notes notes{{{"problem", problem_.complete_text}}};
  timer_.save(notes, recorder_.seconds(), communicator_);
  recorder_.record_checkpoint(std::move(notes));
  deadline_.note_checkpoint(stopwatch.seconds(), cells());
  saved_step_ = recorder_.whole_steps();
  since_checkpoint_ = {};
}

}  // namespace squall
