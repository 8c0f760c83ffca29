#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall {

/// While it lives, SIGINT and SIGTERM ask the run to stop instead of killing it, and neither a
/// closed pipe nor a limit on file size kills it.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// The name of a signal that any rank has received. Collective.
  [[nodiscard]] std::optional<std::string> received(const Communicator& communicator) const;

 private:
  using Handler = void (*)(int);
  std::vector<std::pair<int, Handler>> earlier_handlers_;
};

}  // namespace squall
