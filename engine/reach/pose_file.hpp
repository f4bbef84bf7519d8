#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/robot.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

struct SolvedPoses {
  Array q;        ///< In f64, with a column for each coordinate of the joints that may move.
  Array success;  ///< 1 or 0.
  size_t solved = 0;
  KernelConfig config;  ///< As the search ran.
  std::vector<std::string> notes;
};

/// Inverse kinematics for each `pose` of a file, nearest its `q` or else the robot's home. Whatever
/// the search's precision, the results are finished and judged in f64. The subject must list its
/// joints and stops. Throws Error on bad input.
SolvedPoses solve_pose_file(const Robot& robot, const Subject& subject, const NpzReader& file,
                            const ComputeOptions& options);

}  // namespace kinescope
