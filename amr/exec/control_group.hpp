#pragma once

#include <cstddef>
#include <filesystem>

namespace squall {

/// The memory that a batch system or container allows, through the process's control group or one
/// above it; SIZE_MAX if none sets a limit. Linux's files are looked up under `root`.
std::size_t control_group_limit(const std::filesystem::path& root = "/");

}  // namespace squall
