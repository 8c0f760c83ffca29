#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "amr/exec/device.hpp"

namespace squall {

/// An array on a device.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device, std::size_t capacity = 0)
      : device_(&device),
        data_(static_cast<T*>(device.allocate(capacity * sizeof(T)))),
        capacity_(capacity) {}
  ~Buffer() { clear(); }
  Buffer(Buffer&& other) noexcept
      : device_(other.device_),
        data_(std::exchange(other.data_, nullptr)),
        capacity_(std::exchange(other.capacity_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  void clear() {
    device_->release(std::exchange(data_, nullptr), std::exchange(capacity_, 0) * sizeof(T));
  }

  /// Makes room for `count` values. Growing loses the contents, and leaves room to grow further.
  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    const std::size_t grown = capacity_ > 0 ? count + count / 4 : count;
    clear();
    *this = Buffer(*device_, grown);
  }

  void assign(std::span<const T> values) {
    reserve(values.size());
    if (!values.empty()) device_->upload(data_, values.data(), values.size_bytes());
  }

  [[nodiscard]] std::vector<T> to_host(std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0) device_->download(values.data(), data_, count * sizeof(T));
    return values;
  }

  void zero() { device_->zero(data_, capacity_ * sizeof(T)); }

 private:
  Device* device_;
  T* data_;
  std::size_t capacity_;
};

}  // namespace squall
