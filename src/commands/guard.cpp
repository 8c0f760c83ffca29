#include "src/commands/guard.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <new>

#include "amr/errors.hpp"
#include "io/hdf5.hpp"

namespace squall {
namespace {

ExitStatus leave_together(const Communicator& communicator, const std::exception& error,
                          ExitStatus status) {
  if (communicator.is_root()) print_error(error.what());
  return status;
}

ExitStatus leave_alone(const Communicator& communicator, std::string_view message) {
  if (communicator.size() == 1) {
    print_error(message);
  } else {
    print_error(fmt::format("rank {}: {}", communicator.rank(), message));
    MPI_Abort(communicator.handle(), static_cast<int>(ExitStatus::failed));
  }
  return ExitStatus::failed;
}

}  // namespace

void print_error(std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("squall: {}\n", message).c_str(), stderr);
}

ExitStatus without_mpi(const std::function<ExitStatus()>& command) {
  try {
    return command();
  } catch (const std::exception& error) {
    print_error(error.what());
    return ExitStatus::bad_input;
  }
}

ExitStatus with_mpi(const std::function<ExitStatus(const Communicator&)>& command) {
  hdf5::start();
  const MpiSession session;
  const Communicator world;
  try {
    const ExitStatus status = command(world);
    // A launcher may kill the root as soon as another rank has left.
    std::fflush(stdout);
    return status;
  } catch (const InputError& error) {
    return leave_together(world, error, ExitStatus::bad_input);
  } catch (const RunError& error) {
    return leave_together(world, error, ExitStatus::failed);
  } catch (const OutOfMemory& error) {
    return leave_together(world, error, ExitStatus::failed);
  } catch (const std::bad_alloc&) {
    return leave_alone(world, "out of memory");
  } catch (const std::exception& error) {
    return leave_alone(world, error.what());
  }
}

}  // namespace squall
