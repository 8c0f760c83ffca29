#include "amr/exec/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "amr/errors.hpp"
#include "amr/exec/back_ends.hpp"

namespace squall {

#ifndef SQUALL_HAS_CUDA
GpuOrReason open_gpu(Communicator::Place /*place*/) {
  return {nullptr, "this build has no GPU code (CMake found no nvcc, or SQUALL_CUDA was off)"};
}
#endif

std::unique_ptr<Device> Device::open(DeviceChoice choice, const Communicator& communicator) {
  const Communicator::Place place = communicator.place_on_node();
  if (choice != DeviceChoice::cpu) {
    GpuOrReason gpu = open_gpu(place);
    const auto reason =
        communicator.first_message(gpu.device ? std::nullopt : std::optional(gpu.reason));
    if (!reason) return std::move(gpu.device);
    if (choice == DeviceChoice::gpu) {
      throw SettingError("--device",
                         fmt::format("no GPU to run on: {}; use --device cpu", *reason));
    }
  }
  return open_cpu(place);
}

void* Device::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = acquire(bytes);
  used_ += bytes;
  peak_ = std::max(peak_, used_);
  return memory;
}

void Device::release(void* memory, std::size_t bytes) {
  if (memory == nullptr) return;
  give_back(memory);
  used_ -= bytes;
}

Phase Device::enter(Phase phase) {
  if (phase != phase_) stamp(phase_);
  return std::exchange(phase_, phase);
}

std::map<std::string, double> Device::phase_seconds() {
  settle_clock();
  return {{"kernels", seconds_[Phase::kernels]},
          {"halos", seconds_[Phase::halos]},
          {"waiting", seconds_[Phase::waiting]},
          {"regridding", seconds_[Phase::regridding]},
          {"reductions", seconds_[Phase::reductions]}};
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

}  // namespace squall
