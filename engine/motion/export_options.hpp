#pragma once

#include <optional>

namespace kinescope {

/// An arm and its gripper have a controller each, which takes only its own joints.
enum class ExportedJoints { all, arm, gripper };

/// Which samples of a motion are written, and how.
struct ExportOptions {
  std::optional<double> rate{};   ///< Samples a second, in place of the motion's own samples.
  std::optional<double> begin{};  ///< These two are in seconds from the motion's start.
  std::optional<double> end{};
  bool with_efforts = false;   ///< In a JointTrajectory, where a controller would apply them.
  bool model_torques = false;  ///< In place of a log's own efforts.
  bool ignore_limits = false;
  bool with_sensors = true;  ///< In an MCAP: each sensor's images or clouds, at its own rate.
  ExportedJoints joints = ExportedJoints::all;  ///< Of those that move. The timing stays.
};

}  // namespace kinescope
