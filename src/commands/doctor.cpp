#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <set>

#include "amr/exec/back_ends.hpp"
#include "amr/exec/buffer.hpp"
#include "amr/exec/courier.hpp"
#include "amr/exec/node.hpp"
#include "src/commands/commands.hpp"
#include "src/run/simulation.hpp"
#include "src/run/stopwatch.hpp"
#include "src/version.hpp"

namespace squall {
namespace {

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string all = text.data();
  return all.substr(0, all.find_first_of(",\n"));
}

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> text{};
  int length = 0;
  MPI_Get_processor_name(text.data(), &length);
  return text.data();
}

/// "0-3,8"
std::string describe_cores(const cpu_set_t& cores) {
  std::vector<std::string> ranges;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &cores)) continue;
    const int first = core;
    while (core + 1 < CPU_SETSIZE && CPU_ISSET(core + 1, &cores)) ++core;
    ranges.push_back(first == core ? std::to_string(core) : fmt::format("{}-{}", first, core));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

/// The cores of all the rank's threads, which OpenMP may have bound one by one.
cpu_set_t cores_of_threads() {
  cpu_set_t all = allowed_cores();
#pragma omp parallel
  {
    const cpu_set_t mine = allowed_cores();
#pragma omp critical
    CPU_OR(&all, &all, &mine);
  }
  return all;
}

/// Empty if each of this rank's threads can have a core to itself. Collective.
std::string core_warning(const cpu_set_t& cores, const Communicator& communicator) {
  const int threads = omp_get_max_threads();
  int wanted = threads * sharers_on_node(communicator, describe_cores(cores));
  int available = CPU_COUNT(&cores);
  const int node_threads = NodeCommunicator(communicator.handle()).view().sum(threads);
  const int node_cores = cores_of_node(communicator, cores);
  if (node_threads > node_cores) {
    wanted = node_threads;
    available = node_cores;
  }
  if (wanted <= available) return {};
  return fmt::format(
      "oversubscribed: on {}, {} threads share {} core{}; use fewer ranks or threads, or bind each "
      "rank to more cores",
      host_name(), wanted, available, available > 1 ? "s" : "");
}

/// Empty if this rank has its card to itself. Collective.
std::string gpu_warning(const Device& device, const Communicator& communicator) {
  if (!device.is_gpu()) return {};
  const GpuIdentity gpu = gpu_identity();
  const int sharers = sharers_on_node(communicator, gpu.uuid);
  if (sharers == 1) return {};
  return fmt::format("on {}, {} ranks share the GPU at {}; one rank for each GPU is faster",
                     host_name(), sharers, gpu.bus);
}

/// The time for every rank to pass `bytes` to the next. Collective.
double seconds_per_message(Courier& courier, Device& device, const Communicator& communicator,
                           std::size_t bytes) {
  const int next = (communicator.rank() + 1) % communicator.size();
  const int previous = (communicator.rank() + communicator.size() - 1) % communicator.size();
  const auto message_of = [&](int rank) {
    return std::vector(bytes, static_cast<std::byte>(1 + rank % 255));
  };
  Buffer<std::byte> out(device);
  Buffer<std::byte> in(device, bytes);
  out.assign(message_of(communicator.rank()));
  in.zero();
  const auto exchange = [&] {
    courier.start(std::array{Parcel{next, out.data(), bytes}},
                  std::array{Parcel{previous, in.data(), bytes}});
    courier.finish();
  };
  // The first also opens connections and pins memory.
  exchange();
  if (communicator.any(in.to_host(bytes) != message_of(previous))) {
    throw RunError("a test message arrived damaged; try SQUALL_MPI_BUFFERS=host");
  }
  for (int repeats = 1;; repeats *= 2) {
    const Stopwatch stopwatch;
    for (int i = 0; i < repeats; ++i) exchange();
    const double seconds = communicator.max(stopwatch.seconds());
    if (seconds > 0.05) return seconds / repeats;
  }
}

std::string describe_halos(Courier& courier, Device& device, const Communicator& communicator) {
  // A face of 256^3 cells: two layers of five variables.
  constexpr std::size_t face = std::size_t{256} * 256 * 2 * 5 * sizeof(double);
  const double latency = seconds_per_message(courier, device, communicator, sizeof(double));
  const double seconds = seconds_per_message(courier, device, communicator, face);
  return fmt::format(
      "{:.3g} GB/s from each rank to {}, in messages of {}; {:.1f} us for a tiny one",
      1e-9 * face / seconds, communicator.size() > 1 ? "the next" : "itself", describe_bytes(face),
      1e6 * latency);
}

}  // namespace

ExitStatus doctor_command(DeviceChoice choice, const Communicator& communicator) {
  const auto say = [&](std::string_view label, std::string_view text) {
    if (communicator.is_root()) fmt::print("{:<9} {}\n", label, text);
    std::fflush(stdout);
  };
  say("version", version());
  say("build", SQUALL_BUILD);
  say("mpi", fmt::format("{}, {}CUDA-aware", mpi_library(), mpi_is_cuda_aware() ? "" : "not "));

  const std::unique_ptr<Device> device = Device::open(choice, communicator);
  say("device", describe_machine(*device, communicator));
  if (choice == DeviceChoice::automatic && !device->is_gpu()) {
    say("no gpu",
        communicator.first_message(choose_gpu(communicator.place_on_node())).value_or(""));
  }

  const cpu_set_t cores = cores_of_threads();
  const std::string place =
      fmt::format("{}, cores {}, {}{} of memory", host_name(), describe_cores(cores),
                  device->is_gpu() ? fmt::format("GPU at {}, ", gpu_identity().bus) : "",
                  describe_bytes(static_cast<double>(device->capacity_bytes())));
  int rank = 0;
  for (const std::string& text : gather_texts(communicator, place)) {
    say(fmt::format("rank {}", rank++), text);
  }
  for (const std::string& mine :
       {core_warning(cores, communicator), gpu_warning(*device, communicator)}) {
    const std::vector<std::string> all = gather_texts(communicator, mine);
    for (const std::string& warning : std::set(all.begin(), all.end())) {
      if (!warning.empty()) say("warning", warning);
    }
  }

  Courier courier(*device, communicator);
  const char* staged = courier.has_outboxes()
                           ? "staged through pinned host memory, which a node's ranks share"
                           : "staged through pinned host memory";
  say("messages", choose_route(*device, communicator) == Route::staged
                      ? staged
                      : fmt::format("straight from {} memory", device_kind(*device)));
  say("halos", describe_halos(courier, *device, communicator));
  return ExitStatus::done;
}

}  // namespace squall
