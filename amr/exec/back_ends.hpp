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

}  // namespace squall
