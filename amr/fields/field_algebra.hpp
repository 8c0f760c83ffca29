#pragma once

#include "amr/fields/field_kernels.hpp"
#include "amr/grid.hpp"
#include "amr/probe/tally.hpp"

namespace squall {

/// Sums and products of the fields of a grid.
class FieldAlgebra {
 public:
  explicit FieldAlgebra(const Grid& grid)
      : grid_(grid),
        kernel_(for_target(
            grid.device().is_gpu(),
            [&](auto target) { return field_kernel<target>(grid.storage().precision); })),
        tally_(grid.device()) {}

  /// One of a pool's variables.
  [[nodiscard]] CellField field_in(Pool pool, int variable) const {
    return {grid_.pool(pool) + variable * patch_bytes(),
            grid_.storage().variables * grid_.box().patch_cells()};
  }
  /// A field that takes up `buffer`, which loses its contents if it must grow.
  CellField field_in(Buffer<std::byte>& buffer) const {
    buffer.reserve(grid_.slot_count() * patch_bytes());
    return {buffer.data(), grid_.box().patch_cells()};
  }

  /// result = a x + b y. Any of them may be the same field.
  void combine(const CellField& result, double a, const CellField& x, double b,
               const CellField& y) const {
    kernel_({grid_.patches(), grid_.box().dimension, result, a, x, b, y, {}}, grid_.patch_count());
  }
  void copy(const CellField& to, const CellField& from, double factor = 1) const {
    combine(to, factor, from, 0, from);
  }

  /// Weighs a cell of the coarsest level as 1. Collective.
  double dot(const CellField& x, const CellField& y) {
    kernel_({grid_.patches(), grid_.box().dimension, {}, 0, x, 0, y, tally_.start(1)},
            grid_.patch_count());
    return tally_.finish(grid_.communicator())[0].sum;
  }

 private:
  [[nodiscard]] std::size_t patch_bytes() const {
    return std::size_t{1} * grid_.box().patch_cells() * bytes_of(grid_.storage().precision);
  }

  const Grid& grid_;
  Launch<FieldJob> kernel_;
  Tally tally_;
};

}  // namespace squall
