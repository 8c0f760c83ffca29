// The register machine that runs compiled expressions, in kernels and on the host.
#pragma once

#include <array>
#include <cstdint>

#include "amr/expression/operation.hpp"

namespace squall {

inline constexpr int machine_registers = 48;

struct alignas(16) Instruction {
  Operation operation;
  std::uint8_t target;
  std::array<std::uint8_t, 3> operands;
  std::uint16_t port;  ///< which input or output
  double constant;
};

struct Code {
  const Instruction* instructions = nullptr;
  int size = 0;
};

/// Runs `code` on `Lanes` points at once, which spreads the cost of decoding it. Calls
/// `read(input, lanes)` to have an array filled, and `write(output, lanes)` with each result.
template <int Lanes, class Read, class Write>
SQUALL_SHARED void execute(const Code& code, Read read, Write write) {
  alignas(64) std::array<std::array<double, Lanes>, machine_registers> registers;
  for (int next = 0; next < code.size; ++next) {
    const Instruction instruction = code.instructions[next];
    auto& target = registers[instruction.target];
    const auto& a = registers[instruction.operands[0]];
    const auto& b = registers[instruction.operands[1]];
    const auto& c = registers[instruction.operands[2]];
    if (instruction.operation == Operation::input) {
      read(int{instruction.port}, target);
    } else if (instruction.operation == Operation::output) {
      write(int{instruction.port}, a);
    } else if (instruction.operation == Operation::constant) {
      for (double& lane : target) lane = instruction.constant;
    } else {
      with_function(instruction.operation, [&](auto function) {
        for (int lane = 0; lane < Lanes; ++lane) target[lane] = function(a[lane], b[lane], c[lane]);
      });
    }
  }
}

}  // namespace squall
