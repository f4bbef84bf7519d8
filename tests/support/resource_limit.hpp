#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace kinescope::test {

/// Lowers one of the process's limits while it lives.
class ResourceLimit {
 public:
  ResourceLimit(int resource, rlim_t most) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit lower{std::min(most, before_.rlim_cur), before_.rlim_max};
    setrlimit(resource, &lower);
  }
  ~ResourceLimit() { setrlimit(resource_, &before_); }
  ResourceLimit(const ResourceLimit&) = delete;
  ResourceLimit& operator=(const ResourceLimit&) = delete;

  /// Of what the process may map beyond what it has.
  static ResourceLimit on_memory(rlim_t bytes) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return {RLIMIT_AS, pages * getpagesize() + bytes};
  }

 private:
  int resource_;
  rlimit before_{};
};

}  // namespace kinescope::test
