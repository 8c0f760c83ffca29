#include <gtest/gtest.h>

#include "amr/exec/communicator.hpp"

int main(int argc, char** argv) {
  const squall::MpiSession session;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
