#pragma once

#include "engine/motion/survey.hpp"
#include "engine/motion/violation.hpp"

namespace kinescope {

inline constexpr std::array rate_quantities{Quantity::velocity, Quantity::acceleration,
                                            Quantity::jerk};

/// A path from rest to rest, with its pace and the least time that keeps the limits.
struct Leg {
  Path path;
  Pace pace;
  Survey survey;
  double shortest_duration = 0.01;
  std::string bottleneck;         ///< What sets that: "acceleration of elbow".
  bool is_set_by_torque = false;  ///< By one joint's, on a pace that is not optimal.
  std::vector<Violation> strays;  ///< Positions outside their limits.

  /// The kernels must be the CPU's.
  Leg(Path given, Pacing method, const std::vector<Limits>& limits, MotionKernels& kernels);
};

}  // namespace kinescope
