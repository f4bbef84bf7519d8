#pragma once

#include <span>

#include "engine/compute/rounds.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

/// Every occurrence of one range on one lane.
struct RangeStatistics {
  std::string name;
  std::string lane;
  profiler::Domain domain;
  std::vector<double> seconds;
  Spread spread;

  double total() const { return spread.mean * seconds.size(); }
};

/// By lane, and within a lane the costliest first.
std::vector<RangeStatistics> statistics_of(std::span<const profiler::Event> events);

}  // namespace kinescope
