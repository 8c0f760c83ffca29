#pragma once

#include "amr/exec/back_ends.hpp"

namespace squall {

/// Names a stretch of the host's time for profilers.
class ProfileRange {
 public:
  explicit ProfileRange(const char* name) : name_(name) { switch_profile_range(nullptr, name_); }
  ~ProfileRange() { switch_profile_range(name_, nullptr); }
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;

 private:
  const char* name_;
};

}  // namespace squall
