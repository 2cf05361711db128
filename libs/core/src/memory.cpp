#include "patina/core/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "patina/core/error.h"

namespace patina {
namespace {

double memory_limit_bytes() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit cap{};
    if (getrlimit(resource, &cap) == 0) limit = std::min(limit, static_cast<double>(cap.rlim_cur));
  }
  if (double container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) limit = std::min(limit, container);
  return limit;
}

}  // namespace

void require_memory(double bytes, std::string_view job, std::string_view mend) {
  const double limit = memory_limit_bytes();
  if (bytes > limit) {
    fail("{} needs about {:.1f} GB of memory, and there are {:.1f} GB; {}", job, bytes / 1e9, limit / 1e9, mend);
  }
}

}  // namespace patina
