#pragma once

#include "engine/motion/motion_kernels.hpp"

namespace kinescope {

/// A move's poses and limits as they are in force, and what the user should know of them.
struct GroundRules {
  /// See `poses_of`. Joints outside the group stay at the start, within their limits.
  std::vector<Waypoint> poses;
  /// With defaults and the speed applied. A joint that gravity overloads at the start is held to
  /// that load if the move relieves it, and to the robot's own weight if it stays still.
  std::vector<Limits> limits;
  std::vector<std::string> notes;

  /// The kernels must be the CPU's.
  GroundRules(const Workspace& workspace, MotionKernels& kernels);
};

/// A cautious velocity, acceleration and jerk wherever none is given.
Limits with_defaults(Limits limits, bool is_length);

std::string outside_group_note(const std::vector<std::string>& unmoved);

inline constexpr const char* suspension_note =
    "Torques are for a suspended robot: no contacts are given, so the base carries it.";

/// For a torque that is over its limit even at rest.
inline std::string_view resting_remark(const MotionKernels& kernels) {
  return kernels.has_wrench() ? " (gravity and the wrench alone are too much)"
                              : " (gravity alone is too much)";
}

/// What torques do and do not stand for.
std::vector<std::string> torque_notes(const Workspace& workspace);

}  // namespace kinescope
