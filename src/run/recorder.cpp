#include "src/run/recorder.hpp"

#include "io/line.hpp"
#include "src/run/stopwatch.hpp"

namespace squall {
namespace {

SnapshotSettings snapshot_settings(const Scheme& scheme, const Solver& solver) {
  SnapshotSettings settings;
  settings.single_precision = scheme.precision == Precision::single_precision;
  for (Field& field : solver.fields()) {
    if (field.is_vector) field.components.resize(3);
    settings.fields.push_back({field.name, field.components});
  }
  return settings;
}

}  // namespace

Recorder::Recorder(const Problem& problem, const OutputFolder& folder, Simulation& simulation)
    : settings_(problem.output),
      folder_(folder),
      device_(*simulation.device),
      solver_(*simulation.solver),
      communicator_(solver_.solution().communicator()),
      snapshot_(snapshot_settings(problem.flow.scheme, solver_)),
      history_(problem, solver_) {}

template <class Work>
void Recorder::timed(Work&& work) {
  device_.finish();
  const Stopwatch stopwatch;
  work();
  seconds_ += stopwatch.seconds();
}

void Recorder::record_first_state() {
  record_history_row();
  record_frame();
}

void Recorder::record_step(const Progress& progress) {
  if (history_.is_due_after(progress)) record_history_row();
}

void Recorder::record_frame() {
  const Progress progress = solver_.progress();
  if (!settings_.snapshots && !settings_.every) return;
  if (!frames_.empty() && frames_.back().time == progress.time) return;
  const std::size_t number = frames_.size();
  frames_.push_back({folder_.snapshot(number).filename(), progress.time});
  write_lines(number);
  if (!settings_.snapshots) return;
  timed([&] {
    write_snapshot(folder_.snapshot(number), solver_.solution(), progress.steps, snapshot_);
    write_on_root(communicator_, [&] { write_whole_file(folder_.series(), series_text(frames_)); });
  });
}

void Recorder::record_last_state() {
  record_history_row();
  record_frame();
  write_lines(std::nullopt);
}

void Recorder::record_last_good_state() {
  record_history_row();
  if (!settings_.snapshots) return;
  timed([&] {
    write_snapshot(folder_.last_good(), solver_.solution(), solver_.progress().steps, snapshot_);
  });
}

void Recorder::record_history_row() {
  if (history_.has_row_for(solver_.progress())) return;
  const std::string text = history_.next_row();
  timed([&] {
    write_on_root(communicator_, [&] {
      if (!history_file_) history_file_.emplace(folder_.history());
      history_file_->append(text);
      history_file_->flush();
    });
  });
}

void Recorder::write_lines(std::optional<std::size_t> number) {
  Solution& solution = solver_.solution();
  for (const Line& line : settings_.lines) {
    timed([&] {
      const std::vector<Point> points = line.points
                                            ? evenly_spaced(line.from, line.to, *line.points)
                                            : one_per_cell(line.from, line.to, solution);
      const std::string table = sample_table(solution, snapshot_.fields, points);
      write_on_root(communicator_,
                    [&] { write_whole_file(folder_.line(line.name, number), table); });
    });
  }
}

}  // namespace squall
