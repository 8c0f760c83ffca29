// What a side prescribes at one place.
#pragma once

#include "amr/kernels/programs.hpp"
#include "amr/kernels/reflux.hpp"
#include "solvers/projection/kernels/fluid_patch.hpp"

namespace squall {

/// The point on a side that is nearest to a cell.
template <class T, int Dim>
class SidePoint {
 public:
  SQUALL_INLINE SidePoint(const SideJob& job, const Location& patch, int side, const Index& cell)
      : job_(job), patch_(patch), side_(side), cell_(cell), values_(values_at(job.mesh.time)) {}

  [[nodiscard]] SQUALL_INLINE int outward() const { return (side_ & 1) != 0 ? 1 : -1; }
  [[nodiscard]] SQUALL_INLINE bool holds_pressure() const {
    return values_[0] >= FluidSide::outlet;
  }
  [[nodiscard]] SQUALL_INLINE bool is_outlet() const { return values_[0] == FluidSide::outlet; }
  [[nodiscard]] SQUALL_INLINE T outer_velocity(int component) const {
    return static_cast<T>(values_[1 + component]);
  }
  [[nodiscard]] SQUALL_INLINE bool is_mirror() const { return values_[0] == FluidSide::slip; }
  [[nodiscard]] SQUALL_INLINE bool fixes(int component) const {
    return values_[0] == FluidSide::moving ||
           (values_[0] == FluidSide::slip && component == side_ / 2);
  }
  /// 0 for a component that is not fixed.
  [[nodiscard]] SQUALL_INLINE T velocity(int component) const {
    const double value = holds_pressure() ? 0 : values_[1 + component];
    return static_cast<T>(
        component == side_ / 2 ? value - outward() * job_.imbalance * magnitude(value) : value);
  }
  [[nodiscard]] SQUALL_INLINE double pressure(double time) const { return values_at(time).back(); }
  [[nodiscard]] SQUALL_INLINE T scalar(int number) const {
    return static_cast<T>(
        evaluate(job_, job_.sides[side_].scalars[number], patch_, side_, cell_, job_.mesh.time)[0]);
  }

  /// The ghost of a component whose mirror image inside is `image`.
  [[nodiscard]] SQUALL_INLINE T reflect(int component, T image) const {
    return fixes(component) ? 2 * velocity(component) - image : image;
  }

 private:
  [[nodiscard]] SQUALL_INLINE FluidSide::Values values_at(double time) const {
    const FluidSide& side = job_.sides[side_];
    return side.is_constant ? side.constants
                            : evaluate(job_, side.code, patch_, side_, cell_, time);
  }

  static SQUALL_RARE FluidSide::Values evaluate(const SideJob& job, Code code, Location patch,
                                                int side, Index cell, double time) {
    const Box& box = job.mesh.box;
    Point position{};
    for (int axis = 0; axis < Dim; ++axis)
      position[axis] = center_within(box, patch, axis, cell[axis]);
    position[side / 2] = (side & 1) != 0 ? box.upper[side / 2] : box.lower[side / 2];
    FluidSide::Values values{};
    const double nothing = 0;
    run_at_point(code, position, time, CellRef<const double>{&nothing, 0}, values.data());
    return values;
  }

  const SideJob& job_;
  const Location& patch_;
  int side_;
  Index cell_;
  FluidSide::Values values_;
};

}  // namespace squall
