#pragma once

#include <vector>

#include "amr/exec/buffer.hpp"
#include "amr/expression/program.hpp"

namespace squall {

/// Expressions compiled for kernels to run.
class DeviceProgram {
 public:
  explicit DeviceProgram(Device& device) : instructions_(device) {}
  DeviceProgram(Device& device, const std::vector<Expression>& outputs) : instructions_(device) {
    load(outputs);
  }

  void load(const std::vector<Expression>& outputs) {
    const Program program(outputs);
    instructions_.assign(program.instructions());
    size_ = static_cast<int>(program.instructions().size());
  }

  [[nodiscard]] Code code() const { return {instructions_.data(), size_}; }

 private:
  Buffer<Instruction> instructions_;
  int size_ = 0;
};

}  // namespace squall
