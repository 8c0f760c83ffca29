#pragma once

#include "amr/exec/device.hpp"

namespace squall {

/// Whether MPI is handed a device's own memory, or copies of it on the host.
enum class Route { direct, staged };

/// Whether the MPI library that is loaded says that it takes GPU memory.
bool mpi_is_cuda_aware();

/// Direct, unless MPI cannot read the device or SQUALL_MPI_BUFFERS says otherwise. Collective.
/// Throws `InputError` if that variable is misspelt.
Route choose_route(const Device& device, const Communicator& communicator);

}  // namespace squall
