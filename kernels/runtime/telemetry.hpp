#pragma once

#include <optional>
#include <string>

namespace kinescope {

/// The selected GPU as it is now. What NVML does not give is left empty.
struct Telemetry {
  size_t free_bytes = 0;
  size_t pool_used_bytes = 0;
  size_t pool_held_bytes = 0;
  std::string driver;
  std::optional<unsigned> busy_percent;
  std::optional<unsigned> core_megahertz;
  std::optional<unsigned> memory_megahertz;
  std::optional<unsigned> celsius;
  std::optional<unsigned> milliwatts;
  std::string throttling;  ///< What is holding its clocks down, if anything is.
};

/// It can take milliseconds.
Telemetry read_telemetry();

}  // namespace kinescope
