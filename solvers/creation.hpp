// Memory that runs out while a solver is being made is the fault of a setting.
#pragma once

#include <string>

#include "amr/errors.hpp"
#include "amr/saved_state.hpp"

namespace squall {

/// Returns `make()`, which is a solver that starts afresh or, unless that is null, from `saved`.
template <class Make>
auto create_within_memory(const SavedState* saved, Make make) {
  try {
    return make();
  } catch (const OutOfMemory& error) {
    const std::string lack = error.what();
    if (saved != nullptr)
      throw SettingError("--resume", lack + "; use more memory, or more GPUs or nodes");
    throw SettingError("mesh.cells", lack + "; use fewer cells, single precision or more memory");
  }
}

/// Calls `deepen()`, which adds the initial mesh's finer levels.
template <class Deepen>
void deepen_within_memory(Deepen deepen) {
  try {
    deepen();
  } catch (const OutOfMemory& error) {
    throw SettingError(
        "refine.levels",
        std::string(error.what()) + "; use fewer levels, a higher threshold or more memory");
  }
}

}  // namespace squall
