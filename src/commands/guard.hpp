// Turns a command's exceptions into a message and an exit status.
#pragma once

#include <functional>
#include <string_view>

#include "src/commands/commands.hpp"

namespace squall {

/// On standard error, after whatever standard output holds.
void print_error(std::string_view message);

/// For a command that only reads, so that whatever goes wrong lies with its input.
ExitStatus without_mpi(const std::function<ExitStatus()>& command);

/// Starts MPI. The root prints a collective error; any other exception ends the whole job.
ExitStatus with_mpi(const std::function<ExitStatus(const Communicator&)>& command);

}  // namespace squall
