#pragma once

#include "amr/exec/target.hpp"
#include "amr/fields/cell_field.hpp"
#include "amr/patch.hpp"
#include "amr/probe/tally_view.hpp"

namespace squall {

/// Sets `result` to a x + b y or, if it is null, tallies x y. An item is a patch.
struct FieldJob {
  const Patch* patches;
  int dimension;
  CellField result;
  double a;
  CellField x;
  double b;
  CellField y;
  TallyView tally;
};

template <Target>
Launch<FieldJob> field_kernel(Precision precision);

}  // namespace squall
