#pragma once

#include "engine/control/control_problem.hpp"

namespace kinescope {

/// What is wrong with the curve of some knots, and what might mend it.
struct Appraisal {
  Appraisal(const ControlProblem& problem, const control::Knots& knots);

  std::shared_ptr<const Log> log;
  double position_miss = 0;   ///< The furthest that a joint, or else the tool, ends from the goal.
  double final_speed = 0;     ///< What the curve's last steps have to stop.
  double miss_share = 0;      ///< The worse of those two, over what would do.
  std::string miss;           ///< Empty if it arrives.
  bool ends_roughly = false;  ///< Whether stopping, or staying stopped, asks too much.
  /// How far the curve's torques, on its rows and between them, are over each motor's limit.
  std::vector<double> excess_torques;
  std::string unpowered;       ///< Why a joint with no motor cannot follow it, with the cure.
  bool is_too_coarse = false;  ///< Whether that cure is more steps.
  std::vector<std::string> violations;
  std::vector<std::string>
      binding;  ///< The limits that it runs into, as "elbow's velocity of 2 rad/s".
};

/// The first along a curve, in words. Empty if there is none.
std::string collision_of(const ControlProblem& problem, const Log& curve);

}  // namespace kinescope
