#pragma once

#include <cstdint>
#include <unordered_map>

#include "amr/mesh/box.hpp"

namespace squall {

struct LocationHash {
  std::size_t operator()(const Location& location) const {
    std::uint64_t hash = location.level;
    for (const int index : location.index) hash = (hash + index) * 0x9e3779b97f4a7c15ULL;
    return hash >> 32;
  }
};

template <class T>
using LocationMap = std::unordered_map<Location, T, LocationHash>;

}  // namespace squall
