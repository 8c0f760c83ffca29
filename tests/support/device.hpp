#pragma once

#include "amr/exec/device.hpp"

namespace squall::test {

/// The device that SQUALL_TEST_DEVICE names: "cpu", the default, or "gpu".
Device& chosen_device();
/// For tests with kernels of their own, which are compiled for the CPU alone.
Device& cpu_device();

}  // namespace squall::test
