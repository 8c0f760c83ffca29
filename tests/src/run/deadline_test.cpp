#include "src/run/deadline.hpp"

#include <gtest/gtest.h>

namespace squall {
namespace {

TEST(Deadline, AWalltimeHasHoursMinutesAndSeconds) {
  EXPECT_EQ(parse_walltime("01:30:05"), 5405);
  EXPECT_EQ(parse_walltime("120:00:00"), 432000);
  EXPECT_EQ(parse_walltime("2-1:00:00"), 176400);
  for (const char* text : {"", "90", "1:30", "0:60:00", "00:00:00", "-1:00:00", "1:00:00s"}) {
    EXPECT_EQ(parse_walltime(text), std::nullopt) << text;
  }
}

TEST(Deadline, LeavesRoomForAStepAndTwoWritesOfTheMeshAsItIsNow) {
  Deadline deadline(3600);
  deadline.note_checkpoint(10, 1e6);
  deadline.note_step(30);
  deadline.note_step(1);
  EXPECT_FALSE(deadline.is_near(3400, 1e6));
  EXPECT_TRUE(deadline.is_near(3600 - 30 - 2 * 10, 1e6));
  EXPECT_TRUE(deadline.is_near(3600 - 30 - 2 * 100, 1e7));
}

TEST(Deadline, AssumesASlowDiskUntilItHasTimedOne) {
  Deadline deadline(3600);
  EXPECT_TRUE(deadline.is_near(0, 1e10));
  deadline.note_checkpoint(20, 1e10);
  EXPECT_FALSE(deadline.is_near(20, 1e10));
  EXPECT_FALSE(Deadline(std::nullopt).is_near(1e9, 1e10));
}

}  // namespace
}  // namespace squall
