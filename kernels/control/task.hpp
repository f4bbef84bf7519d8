#pragma once

#include <limits>
#include <vector>

#include "kernels/dynamics/tree.hpp"

namespace kinescope::control {

/// Limits that a barrier keeps.
struct Fence {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  double centre = 0;  ///< Where it costs nothing.
};

/// A weight for each step, and the one at the end.
struct Weight {
  double running = 0;
  double last = 0;
};

/// What is asked of one velocity coordinate. Each weight is on half a square.
struct Freedom {
  Weight position{}, velocity{};
  double effort = 0;
  double most_effort = 0;   ///< Zero is no motor.
  double usual_effort = 1;  ///< The size of its torques, which scales their damping.
  Fence position_fence{}, velocity_fence{}, acceleration_fence{};
};

/// An optimal control problem: torques for `steps` steps, which lead to rest at the goal.
struct Task {
  Tree tree;
  size_t steps = 1;
  double step = 0.01;  ///< In seconds.
  std::vector<double> goal{};
  std::vector<Freedom> freedoms{};
  int tool = 0;
  Weight tool_weight{};     ///< On its distance from where the goal puts it.
  double fence_weight = 0;  ///< Of the barriers, for each step.
  bool second_order = false;
};

/// Rows for each knot: the start, and the end of each step. The last has no torque that matters.
struct Knots {
  std::vector<double> q, v, a, tau;
};

}  // namespace kinescope::control
