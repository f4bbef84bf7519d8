#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

struct BenchmarkRequest {
  size_t batch = 1024;
  /// On a GPU, device memory times the kernel alone. Host memory times the whole call from the
  /// host.
  Memory memory = Memory::pageable;
  double seconds = 0.2;  ///< To spend on timing.
  unsigned seed = 0;
};

/// Times are for one launch, in seconds.
struct Measurement {
  double median = 0;
  double mean = 0;
  double deviation = 0;
  double least = 0;
  double most = 0;
  double first_result = 0;  ///< Tracing, compiling or reading the cache, and the first launch.
  size_t bytes = 0;
  int operations = 0;  ///< For each item.
  double error = 0;    ///< Against f64 on the CPU.
};

/// Throws Error, and times nothing, if the kernel's results are out of tolerance.
Measurement benchmark(const KernelEntry& entry, const Subject& subject, const KernelConfig& config,
                      const BenchmarkRequest& request);

}  // namespace kinescope
