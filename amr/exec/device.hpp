#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "amr/exec/communicator.hpp"

namespace squall {

enum class DeviceChoice { automatic, cpu, gpu };

/// What a run spends its time on.
enum class Phase { idle, kernels, halos, waiting, regridding, reductions, multigrid };

/// Where kernels run and their data lives: this rank's CPU threads, or one GPU. Copies and kernels
/// take effect in the order of their calls.
class Device {
 public:
  /// Collective. Throws `SettingError` with the key "--device" if a GPU is asked for and some rank
  /// has none; `automatic` then takes the CPU everywhere.
  static std::unique_ptr<Device> open(DeviceChoice choice, const Communicator& communicator);

  virtual ~Device() = default;
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  /// A GPU's; 0 for the CPU.
  [[nodiscard]] virtual int multiprocessors() const { return 0; }
  /// The processor's model.
  [[nodiscard]] virtual std::string name() const = 0;

  void* allocate(std::size_t bytes);
  void release(void* memory, std::size_t bytes);
  /// This rank's share of the memory that was free at the start.
  [[nodiscard]] std::size_t capacity_bytes() const { return capacity_; }
  [[nodiscard]] std::size_t used_bytes() const { return used_; }
  /// The most that this rank has held at once.
  [[nodiscard]] std::size_t peak_bytes() const { return peak_; }

  /// Host memory may be reused, or read, as soon as these return.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  /// Waits for all that has been launched.
  virtual void finish() = 0;

  /// Charges what is launched from now on to `phase`, and returns the phase before.
  Phase enter(Phase phase);
  /// This rank's seconds in each phase but `idle`, by name.
  std::map<std::string, double> phase_seconds();

 protected:
  virtual void* acquire(std::size_t bytes) = 0;
  virtual void give_back(void* memory) = 0;
  /// Ends a stretch of `phase` once the work launched so far is done; `charge` follows by the next
  /// `settle_clock` at the latest.
  virtual void stamp(Phase phase) = 0;
  virtual void settle_clock() {}
  void charge(Phase phase, double seconds) { seconds_[phase] += seconds; }
  void set_capacity(std::size_t bytes) { capacity_ = bytes; }

 private:
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
  Phase phase_ = Phase::idle;
  std::map<Phase, double> seconds_;
};

class PhaseScope {
 public:
  PhaseScope(Device& device, Phase phase) : device_(device), outer_(device.enter(phase)) {}
  ~PhaseScope() { device_.enter(outer_); }
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;

 private:
  Device& device_;
  Phase outer_;
};

/// "1.5 GB", for messages.
std::string describe_bytes(double bytes);

}  // namespace squall
