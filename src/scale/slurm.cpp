#include "src/scale/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "amr/errors.hpp"

namespace squall {

SiteHeader read_site_header(const std::string& path) {
  constexpr std::uintmax_t most_bytes = 1 << 20;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  std::ifstream file(path);
  if (error || !file || bytes > most_bytes) {
    throw InputError(fmt::format("--header: {} is not a readable file of at most 1 MiB", path));
  }
  SiteHeader header;
  bool is_first = true;
  for (std::string line; std::getline(file, line); is_first = false) {
    if (line.find('\0') != std::string::npos) {
      throw InputError(fmt::format("--header: {} is not UTF-8 text; save it as that", path));
    }
    // sbatch refuses what Windows editors add.
    if (is_first && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    if (is_first && line.starts_with("#!")) header.directives.clear();
    const std::size_t start = line.find_first_not_of(" \t");
    const bool is_command = start != std::string::npos && line[start] != '#';
    (is_command || !header.commands.empty() ? header.commands : header.directives) += line + '\n';
  }
  return header;
}

std::string job_script(const SiteHeader& header, const JobSize& size, const std::string& command) {
  return fmt::format(
      "{}"
      "#SBATCH --nodes={}\n"
      "#SBATCH --ntasks={}\n"
      "#SBATCH --ntasks-per-node={}\n"
      "#SBATCH --cpus-per-task={}\n"
      "{}\n"
      "{}\n",
      header.directives, (size.ranks + size.ranks_per_node - 1) / size.ranks_per_node, size.ranks,
      std::min(size.ranks, size.ranks_per_node), size.threads, header.commands, command);
}

}  // namespace squall
