#pragma once

#include "amr/expression/device_program.hpp"
#include "solvers/godunov/jobs.hpp"
#include "solvers/godunov/units.hpp"

namespace squall {

class SelfGravity;

enum class Integrator { muscl_hancock, van_leer, ctu };

/// How much accuracy a step gives up to stay physical.
enum class Caution { none, flat_scalars, first_order };

/// The kernels that take a batch of patches through one step, and the memory between them.
class Pipeline {
 public:
  Pipeline(const FlowCase& flow, Integrator integrator, Device& device);

  [[nodiscard]] const SupportKernels& support() const { return support_; }
  [[nodiscard]] const FormulaKernels& formulas() const { return formulas_; }
  /// The most that it will allocate.
  [[nodiscard]] double work_bytes() const;

  /// These two come before `run`.
  void set_units(const Units& units);
  void set_gravity(const SelfGravity& gravity) { gravity_ = &gravity; }
  void run(const BoundaryJob& boundaries, int first, int count, Caution caution);
  /// Reports the signal speeds and the troubled patches of a step's result.
  void inspect(const GasJob& job, int first, int count) const;

 private:
  /// One way to take the step.
  struct Stages {
    SweepLaunch predictor;
    SweepLaunch gas;
    SweepLaunch scalar;
  };

  /// Gives the blocks that `stages` need their places. Returns the bytes of `patches` of each.
  std::size_t lay_out(const Stages& stages, int patches, UpdateJob& job) const;
  void run_batch(const Stages& stages, UpdateJob job, const BoundaryJob& boundaries, int count,
                 bool flat_scalars) const;
  void sweep(const SweepLaunch& kernel, UpdateJob& job, int count, bool may_cut = true) const;

  const FlowCase& flow_;
  Device& device_;
  int walled_sides_;
  bool has_formulas_;  ///< for sources or gravity
  bool has_sources_;   ///< those, or self-gravity
  const SelfGravity* gravity_ = nullptr;
  SupportKernels support_{};
  FormulaKernels formulas_{};
  Stages chosen_;
  Stages first_order_;
  SweepLaunch viscous_;
  int batch_size_;
  Buffer<std::byte> work_;
  DeviceProgram predictor_rates_;
  DeviceProgram corrector_rates_;
};

}  // namespace squall
