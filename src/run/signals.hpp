#pragma once

#include <string>
#include <utility>
#include <vector>

namespace squall {

/// While it lives, SIGINT, SIGTERM and SIGUSR1 ask the run to stop instead of killing it, and
/// neither a closed pipe nor a limit on file size kills it.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// Takes in SIGUSR1 from now on. A queue may send it during a long set-up, in which the other two
  /// should still kill at once.
  static void heed_warnings();

  /// The last one that this rank has received, or 0.
  static int received();
  static std::string name(int signal);

 private:
  using Handler = void (*)(int);
  std::vector<std::pair<int, Handler>> earlier_handlers_;
};

}  // namespace squall
