#include "src/run/signals.hpp"

#include <atomic>
#include <csignal>

namespace squall {
namespace {

std::atomic<int> last_signal = 0;

void note(int signal) { last_signal = signal; }

}  // namespace

void StopSignals::heed_warnings() { std::signal(SIGUSR1, note); }

StopSignals::StopSignals() {
  earlier_handlers_ = {{SIGINT, std::signal(SIGINT, note)},
                       {SIGTERM, std::signal(SIGTERM, note)},
                       {SIGUSR1, std::signal(SIGUSR1, note)},
                       {SIGPIPE, std::signal(SIGPIPE, SIG_IGN)},
                       {SIGXFSZ, std::signal(SIGXFSZ, SIG_IGN)}};
}

StopSignals::~StopSignals() {
  for (const auto& [signal, handler] : earlier_handlers_) std::signal(signal, handler);
  last_signal = 0;
}

int StopSignals::received() { return last_signal; }

std::string StopSignals::name(int signal) {
  if (signal == SIGUSR1) return "SIGUSR1";
  return signal == SIGINT ? "SIGINT" : "SIGTERM";
}

}  // namespace squall
