#pragma once

#include "amr/model.hpp"

namespace squall::test {

/// Launches nothing, so it serves on any device where no halo is read.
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

}  // namespace squall::test
