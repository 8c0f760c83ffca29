#pragma once

#include <array>
#include <optional>
#include <vector>

#include "amr/expression/program.hpp"
#include "amr/multigrid/hierarchy.hpp"

namespace squall {

/// Where the unknown is fixed on the sides, on each level of a hierarchy. A coarse cell is fixed if
/// any part of its face is, so that its correction falls short and never overshoots.
class SideConditions {
 public:
  /// By side: a formula of position and time that is not 0 where the unknown is fixed.
  using Fixed = std::array<Expression, 6>;

  SideConditions(const Grid& grid, const Fixed& fixed);

  /// Whether some side is fixed only in part.
  [[nodiscard]] bool is_mixed() const { return is_mixed_; }
  /// Comes before the calls below. Collective.
  void update(const Hierarchy& hierarchy, double time);

  /// Whether each side has a fixed cell.
  [[nodiscard]] const std::array<bool, 6>& is_fixed() const { return is_fixed_; }
  [[nodiscard]] SideRules rules(int level) const {
    return {is_fixed_, is_mixed_ ? flags_[level].data() : nullptr};
  }

 private:
  [[nodiscard]] std::vector<std::uint8_t> find_flags(const MultigridLevel& level, bool is_finest,
                                                     double time) const;

  const Grid& grid_;
  std::vector<Program> programs_;
  bool is_mixed_ = false;
  bool moves_ = false;
  std::array<bool, 6> is_fixed_{};
  std::vector<Buffer<std::uint8_t>> flags_;
  std::optional<std::pair<int, double>> edition_and_time_;
};

}  // namespace squall
