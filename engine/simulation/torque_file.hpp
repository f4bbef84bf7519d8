#pragma once

#include <filesystem>

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Torques, and wrenches on the tool, that each hold from their time until the next.
struct TorqueSequence {
  /// A row for each robot, one after another, or one row for all.
  using Rows = std::vector<double>;

  std::vector<double> times;  ///< Rising, from zero.
  size_t robots = 1;
  std::vector<Rows> tau;     ///< For each time. Empty if the file has only a wrench.
  std::vector<Rows> wrench;  ///< For each time. Empty if the file has none.
  Rows starts;               ///< The first positions that it has, and otherwise the home's.
  Rows start_velocities;     ///< The same, and otherwise zeros.
  std::vector<std::string> left_out;  ///< Coordinates that the file lacks, which get no torque.
};

/// From any file that read_log takes, or from an .npz with a sequence for each robot. Throws Error,
/// naming the place and the cause.
TorqueSequence read_torques(const std::filesystem::path& path, const Robot& robot);

}  // namespace kinescope
