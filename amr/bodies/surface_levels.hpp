#pragma once

#include <memory>

#include "amr/bodies/solid.hpp"
#include "amr/mesh/location_map.hpp"

namespace squall {

/// The levels that bodies call for. It remembers what it has found, so one thread may call it.
class SurfaceLevels {
 public:
  explicit SurfaceLevels(std::shared_ptr<const Solid> solid) : solid_(std::move(solid)) {}

  /// Whether a patch and all that it reads lie in the solid.
  bool is_buried(const Location& patch);
  /// The level nearest to `wanted` that the bodies allow a leaf, whatever other rules say.
  int bound(const Location& leaf, int wanted);

 private:
  struct Facts {
    bool must_split = false;
    bool is_buried = false;
    std::optional<bool> may_split{};
  };

  Facts& facts(const Location& patch);
  bool may_split(const Location& patch);

  std::shared_ptr<const Solid> solid_;
  LocationMap<Facts> facts_;
};

}  // namespace squall
