#pragma once

#include <cstddef>

namespace squall {

/// Copies between a device and the host beside the device's kernels, instead of in turn with them.
/// No call waits for a kernel, except `host_memory` when it grows.
class SideCopier {
 public:
  virtual ~SideCopier() = default;
  SideCopier() = default;
  SideCopier(const SideCopier&) = delete;
  SideCopier& operator=(const SideCopier&) = delete;

  /// Later copies follow all that has been launched so far, and nothing launched after.
  virtual void mark() = 0;
  /// Whether all that was launched before the mark is done.
  virtual bool has_reached_mark() = 0;

  /// Host memory that copies may use. Call it while none is under way.
  virtual std::byte* host_memory(std::size_t bytes) = 0;
  /// Lets them use the caller's memory too, and returns whether it could.
  virtual bool pin(std::byte* host, std::size_t bytes) = 0;
  virtual void unpin(std::byte* host) = 0;

  /// A ticket is a small number of the caller's choice, for one copy at a time.
  virtual void download(int ticket, std::byte* host, const std::byte* data, std::size_t bytes) = 0;
  virtual void upload(int ticket, std::byte* data, const std::byte* host, std::size_t bytes) = 0;
  virtual bool is_done(int ticket) = 0;
};

}  // namespace squall
