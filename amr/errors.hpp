// The errors below are collective: every rank throws the same one, so one rank prints it and all
// leave in order. Any other exception is taken to be one rank's own, and aborts the job.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace squall {

/// The user's input is wrong, and nothing has been written.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad input found by code that knows the setting's key but not its file and line.
class SettingError : public InputError {
 public:
  SettingError(std::string key, const std::string& message)
      : InputError(message), key_(std::move(key)) {}

  /// A dotted path, such as "initial.density" or "initial.deposit[0].center".
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// The run cannot go on.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The next mesh would not fit. The last state is intact.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace squall
