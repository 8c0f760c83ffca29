#pragma once

#include <string>

namespace squall {

/// The start of a site's job scripts. Slurm reads directives only above the first command.
struct SiteHeader {
  std::string directives = "#!/bin/bash\n";
  std::string commands;
};

/// Throws `InputError`.
SiteHeader read_site_header(const std::string& path);

struct JobSize {
  int ranks;
  int ranks_per_node;
  int threads;
};

/// The job's size follows the site's directives, and so wins over them.
std::string job_script(const SiteHeader& header, const JobSize& size, const std::string& command);

}  // namespace squall
