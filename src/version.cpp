#include "src/version.hpp"

namespace squall {

std::string_view version() { return SQUALL_VERSION; }

}  // namespace squall
