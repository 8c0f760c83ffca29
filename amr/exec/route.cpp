#include "amr/exec/route.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "amr/errors.hpp"

namespace squall {

// Looked up by name, since clusters often run a binary with another build of MPI than it was
// compiled against.
bool mpi_is_cuda_aware() {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  // Open MPI 4 answers for how it was built, even where its CUDA support is switched off.
  const auto* is_on = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
  return query != nullptr && query() == 1 && (is_on == nullptr || *is_on);
}

Route choose_route(const Device& device, const Communicator& communicator) {
  const char* setting = std::getenv("SQUALL_MPI_BUFFERS");
  const std::string wish = setting != nullptr && *setting != '\0' ? setting : "auto";
  std::optional<std::string> mistake;
  if (wish != "auto" && wish != "host" && wish != "device") {
    mistake = "SQUALL_MPI_BUFFERS is \"" + wish + "\"; set it to auto, host or device";
  }
  if (const auto message = communicator.first_message(mistake)) throw InputError(*message);
  const bool is_direct =
      !device.is_gpu() || wish == "device" || (wish == "auto" && mpi_is_cuda_aware());
  return communicator.any(!is_direct) ? Route::staged : Route::direct;
}

}  // namespace squall
