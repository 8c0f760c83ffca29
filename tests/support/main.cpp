#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "amr/errors.hpp"
#include "tests/support/device.hpp"

namespace {

constexpr int skipped = 77;  // as CTest is told

squall::Device* chosen = nullptr;
squall::Device* cpu = nullptr;

}  // namespace

squall::Device& squall::test::chosen_device() { return *chosen; }
squall::Device& squall::test::cpu_device() { return *cpu; }

int main(int argc, char** argv) {
  using namespace squall;
  const MpiSession session;
  const Communicator world;
  testing::InitGoogleTest(&argc, argv);

  const char* setting = std::getenv("SQUALL_TEST_DEVICE");
  const std::string_view name = setting != nullptr ? setting : "cpu";
  if (name != "cpu" && name != "gpu") {
    if (world.is_root()) std::cerr << "SQUALL_TEST_DEVICE must be cpu or gpu\n";
    return EXIT_FAILURE;
  }
  const std::unique_ptr<Device> host = Device::open(DeviceChoice::cpu, world);
  std::unique_ptr<Device> gpu;
  try {
    if (name == "gpu") gpu = Device::open(DeviceChoice::gpu, world);
  } catch (const SettingError& error) {
    if (world.is_root()) std::cout << "skipped: " << error.what() << '\n';
    return skipped;
  }
  cpu = host.get();
  chosen = gpu ? gpu.get() : cpu;
  return RUN_ALL_TESTS();
}
