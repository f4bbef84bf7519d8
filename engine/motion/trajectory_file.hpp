#pragma once

#include <filesystem>

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {

class Recording;

/// A robot's motion, with a row of each quantity for each time. Unknown torques are NaN.
struct Trajectory {
  std::span<const double> time, q, v, a, tau;
  Recording* recording = nullptr;  ///< What sensors see along it, for an MCAP.
};

/// Those that write_trajectory takes, and those that read_log does, such as ".csv".
std::vector<std::string> trajectory_extensions();
std::vector<std::string> log_extensions();

/// Whether its format holds the robot's meshes, which must then be loaded.
bool needs_visuals(const std::filesystem::path& path);

/// Throws Error unless its extension is a trajectory's, and its folder exists.
void check_trajectory_path(const std::filesystem::path& path);

/// Writes the joints of those links, and returns warnings of what the format had to change.
/// `with_efforts` is for a JointTrajectory, where a controller would apply them. An .npz can also
/// hold several robots' rows, one robot after another, and further arrays.
std::vector<std::string> write_trajectory(const std::filesystem::path& path,
                                          const Workspace& workspace,
                                          const std::vector<int>& joints,
                                          const Trajectory& trajectory, bool with_efforts = false,
                                          NamedArrays further = {});

/// Matches the file's joints by name, and derives the rates that it lacks. Throws Error, naming the
/// place and the cause.
Log read_log(const std::filesystem::path& path, const Robot& robot);

}  // namespace kinescope
