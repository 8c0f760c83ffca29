// A solver lists the numbers that it keeps in checkpoints once, as calls of `visit(name, number)`.
// These are the two visitors.
#pragma once

#include <cstdint>
#include <type_traits>

#include "amr/saved_state.hpp"

namespace squall {

/// The type that `Notes` keeps a number in.
template <class T>
using Noted = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

inline auto save_numbers(Notes& notes) {
  return [&notes]<class T>(const char* name, const T& number) {
    notes.values[name] = static_cast<Noted<T>>(number);
  };
}

/// The visitor throws `InputError` for a number that the notes lack.
inline auto restore_numbers(const Notes& notes) {
  return [&notes]<class T>(const char* name, T& number) {
    number = static_cast<T>(notes.get<Noted<T>>(name));
  };
}

}  // namespace squall
