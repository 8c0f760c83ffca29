#include "solvers/projection/forces.hpp"

#include "solvers/formulas.hpp"

namespace squall {

Forces::Forces(const FlowCase& flow, const FluidFrame& frame, const FluidModel& model, Grid& grid,
               CutMesh* cut_mesh)
    : flow_(flow),
      frame_(frame),
      model_(model),
      grid_(grid),
      probe_(grid, cut_mesh),
      symbols_(symbols_of(flow, frame.state(frame.variables().pressure()))) {
  Device& device = grid.device();
  for (int axis = 0; axis < flow.box.dimension; ++axis) {
    const Expression force = frame.force(axis).substitute(symbols_);
    uniform_[axis] = frame.length() * force.constant().value_or(0);
    if (frame.force(axis).constant()) continue;
    read_state_ = read_state_ || force.identity() != frame.force(axis).identity();
    read_time_ = read_time_ || force.uses_time();
    if (force.constant()) continue;
    components_.push_back({axis, DeviceProgram(device, {frame.length() * force}),
                           Buffer<std::byte>(device), Buffer<std::byte>(device)});
  }
}

int Forces::fields_needed(const FluidFrame& frame) {
  int fields = 0;
  for (int axis = 0; axis < 3; ++axis) fields += frame.force(axis).constant() ? 0 : 2;
  return fields;
}

void Forces::prepare(double time) {
  are_stale_ = read_state_ || (read_time_ && time != time_) || edition_ != grid_.edition();
  edition_ = grid_.edition();
  time_ = time;
  for (Component& component : components_) {
    force_[component.axis] = algebra_.field_in(component.force);
    rough_[component.axis] = algebra_.field_in(component.rough);
  }
}

void Forces::evaluate(const FluidJob& job, int count) const {
  if (!are_stale_ || components_.empty()) return;
  SideJob sided = model_.side_job(job.mesh);
  sided.first_patch = job.first_patch;
  for (const Component& component : components_) {
    const int axis = component.axis;
    model_.kernels().formulas.force(
        {sided, component.program.code(), time_, axis, force_[axis], rough_[axis]}, count);
  }
}

void Forces::describe(StageJob& job) const {
  job.uniform_force = uniform_;
  job.force = force_;
  job.rough_force = rough_;
}

Forces::Limits Forces::limits(double time, double speed) {
  const auto size_of = [](const Expression& value) {
    return Expression::apply(Operation::abs, {value});
  };
  const Point aspect = frame_.aspect();
  Limits limits;
  for (int axis = 0; axis < 3; ++axis) limits.largest += aspect[axis] * std::abs(uniform_[axis]);
  if (components_.empty()) return limits;

  // Coarse, so that a force that switches on at a threshold has a finite derivative there.
  const double nudge = 0.01 * (speed > 0 ? speed : 1);
  std::vector<Expression> quantities;
  for (const Component& component : components_) {
    const Expression& formula = frame_.force(component.axis);
    const Expression force = formula.substitute(symbols_);
    Expression response;
    for (int axis = 0; axis < flow_.box.dimension; ++axis) {
      const Expression nudged = formula.substitute(
          {{std::string("velocity_") + "xyz"[axis], Expression::stored(axis) + nudge}});
      if (nudged.identity() != formula.identity())
        response = response + size_of(nudged.substitute(symbols_) - force) / nudge;
    }
    quantities.insert(quantities.end(), {force, -force, response});
  }
  probe_.show(Pool::current, time);
  const std::vector<Tally::Result> found = probe_.reduce(quantities);
  for (std::size_t i = 0; i < components_.size(); ++i) {
    const double scale = frame_.length() * aspect[components_[i].axis];
    limits.largest += scale * std::max(found[3 * i].maximum, found[3 * i + 1].maximum);
    if (read_state_) limits.variation += scale * (found[3 * i].maximum + found[3 * i + 1].maximum);
    limits.relaxation = std::max(limits.relaxation, frame_.length() * found[3 * i + 2].maximum);
  }
  return limits;
}

}  // namespace squall
