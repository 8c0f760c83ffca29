#pragma once

#include "amr/model.hpp"

namespace squall {

/// Launches nothing: for a grid whose halos are never read, and whose mesh follows regions alone.
class InertModel : public Model {
 public:
  void transfer(const TransferJob& /*job*/, int /*count*/) override {}
  void fill_outer(const MeshView& /*mesh*/, const OuterRegion* /*regions*/,
                  int /*count*/) override {}
  void update(const MeshView& /*mesh*/, int /*first*/, int /*count*/) override {}
  void correct(const MeshView& /*mesh*/, const int* /*patches*/, int /*count*/) override {}
  void tag(const MeshView& /*mesh*/, double /*horizon*/, Demand* /*demands*/,
           int /*count*/) override {}
};

}  // namespace squall
