#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "amr/errors.hpp"

namespace squall {

/// Whether `action` throws an `Error` whose message holds all of `parts`.
template <class Error = InputError, class Action>
testing::AssertionResult is_refused(Action action, std::initializer_list<std::string_view> parts) {
  try {
    action();
  } catch (const Error& error) {
    for (const std::string_view part : parts) {
      if (std::string_view(error.what()).find(part) != std::string_view::npos) continue;
      return testing::AssertionFailure() << "no '" << part << "' in: " << error.what();
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it was accepted";
}

/// The message of the `InputError` that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was accepted";
}

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace squall
