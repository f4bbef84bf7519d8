#pragma once

#include "engine/motion/timed_move.hpp"

namespace kinescope {

/// The time counts from the motion's start.
inline std::vector<double> configuration_at(const TimedMove& timed, const Tree& tree, double time) {
  std::vector<double> q(tree.position_count);
  std::vector<double> unused(tree.velocity_count);
  timed.sample(tree, {&time, 1}, {q, unused, unused});
  return q;
}

}  // namespace kinescope
