#include "solvers/godunov/failure_text.hpp"

#include <fmt/format.h>

namespace squall {
namespace {

/// The cell's centre or, if a side is at fault, the point of that side beside it.
Point place_of(const Grid& grid, const Sighting& sighting, const Failure& failure) {
  const Box& box = grid.box();
  const Communicator& communicator = grid.communicator();
  Point point{};
  if (communicator.min(sighting.is_witness ? communicator.rank() : communicator.size()) ==
      communicator.rank()) {
    point = box.center(grid.layout().patches[failure.patch].location, cell_of(failure.cell));
  }
  communicator.reduce(std::span<double>(point), MPI_SUM);
  if (const int side = failure.cause; side < Failure::gas)
    point[side / 2] = (side % 2 == 0 ? box.lower : box.upper)[side / 2];
  return point;
}

}  // namespace

std::string describe_failure(const FlowCase& flow, const Grid& grid, const Sighting& sighting,
                             double time) {
  const Failure failure = sighting.failure.value_or(Failure{});
  const Point point = place_of(grid, sighting, failure);
  const std::string where = fmt::format("{}, t = {:.8g}", flow.box.describe(point), time);
  if (failure.cause < Failure::gas) {
    return fmt::format("on {}, {} at {}", side_names[failure.cause],
                       find_fault(flow, failure.cause, point, time).problem, where);
  }
  return fmt::format("{} at {}, and neither shorter nor first-order steps prevent it",
                     failure.cause == Failure::gas
                         ? "the density or pressure turned negative or NaN"
                         : "a scalar left its range or turned NaN",
                     where);
}

SettingError initial_failure(const FlowCase& flow, const Grid& grid, const Sighting& sighting) {
  const Failure failure = sighting.failure.value_or(Failure{});
  const Point point = place_of(grid, sighting, failure);
  if (failure.cause >= Failure::gas) {
    return {"initial.pressure", fmt::format("the state at {} is too extreme to hold: its pressure "
                                            "is lost in round-off; raise that{}",
                                            flow.box.describe(point),
                                            flow.scheme.precision == Precision::single_precision
                                                ? ", or use double precision"
                                                : "")};
  }
  const SideFault fault = find_fault(flow, failure.cause, point, 0);
  return {fault.key,
          fmt::format("on {}, {} at {}; correct it along the whole side", side_names[failure.cause],
                      fault.problem, flow.box.describe(point))};
}

}  // namespace squall
