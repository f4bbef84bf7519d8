#pragma once

#include "engine/motion/move_timer.hpp"
#include "engine/motion/series.hpp"

namespace kinescope {

/// The move as one method times it, as fast as the limits allow.
class MethodTrial {
 public:
  MethodTrial(Workspace workspace, Pacing pacing, MoveTimer& timer);

  Pacing method;
  TimedMove timed;
  /// The largest among the hinges, or among the sliders of a robot that has no hinge.
  double peak_torque = 0;
  double peak_jerk = 0;  ///< Infinite where the acceleration steps.
  bool is_length = true;

  const Curves& curves() const { return curves_; }

 private:
  std::vector<double> times_;
  Samples samples_;
  Curves curves_;
};

}  // namespace kinescope
