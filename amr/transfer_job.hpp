#pragma once

#include "amr/patch.hpp"

namespace squall {

/// An item is a transfer.
struct TransferJob {
  MeshView mesh;
  const Transfer* transfers;
  void* targets;  ///< the side store, or a pool when the mesh changes
};

}  // namespace squall
