#pragma once

#include <stop_token>

#include "engine/compute/rounds.hpp"

namespace kinescope {

struct Measurement {
  Spread time;
  double first_result = 0;  ///< Seconds to trace, to compile or read the cache, and to launch once.
  size_t batch = 0;
  size_t bytes = 0;
  size_t operations = 0;  ///< For each item.
  double error = 0;       ///< Against f64 on the CPU.
  Tuning tuning;
  std::optional<Occupancy> occupancy;
  std::string throttling;

  double bytes_a_second() const { return bytes / time.median; }
  double operations_a_second() const { return 1.0 * operations * batch / time.median; }
};

/// Throws Error, and times nothing, if the configuration is impossible or its results are wrong.
/// A stop takes effect between launches, and throws too.
Measurement benchmark(const Problem& problem, const std::stop_token& stop = {});

/// Why an error is too large. Empty if it is not.
std::string complaint_about(double error, double tolerance);

}  // namespace kinescope
