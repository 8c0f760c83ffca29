#pragma once

#include <memory>
#include <string>

#include "amr/exec/device.hpp"

namespace squall {

struct GpuOrReason {
  std::unique_ptr<Device> device;
  std::string reason;  ///< why there is none
};

std::unique_ptr<Device> open_cpu(Communicator::Place place);
GpuOrReason open_gpu(Communicator::Place place);
/// Whether the binary holds code that the chosen card can run.
bool gpu_runs_this_build();

}  // namespace squall
