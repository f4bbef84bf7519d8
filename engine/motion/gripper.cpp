#include "engine/motion/gripper.hpp"

#include <cmath>
#include <numeric>

#include "engine/motion/course.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {

std::vector<int> gripper_joints(const Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const int wrist = mover_of(tree, workspace.setup.tool);
  std::vector<int> joints;
  for (const int link : workspace.moving_joints()) {
    const Joint& joint = tree.links[link].joint;
    const Limits& own = limits[joint.v_index];
    int above = tree.links[link].parent;
    while (above > wrist) above = tree.links[above].parent;
    if (wrist > 0 && above == wrist && std::isfinite(own.upper - own.lower)) joints.push_back(link);
  }
  return joints;
}

void add_gripper_move(Workspace& workspace, size_t pose) {
  const std::vector<Limits> limits = workspace.limits();
  std::vector<Waypoint> poses = poses_of(workspace.move);
  poses[pose].pause = poses[pose].pause.value_or(0);
  poses.emplace(poses.begin() + pose + 1, poses[pose].q, Route::joint, 0);
  for (const int link : gripper_joints(workspace)) {
    const Joint& joint = workspace.robot->tree.links[link].joint;
    const Limits& own = limits[joint.v_index];
    const double before = poses[pose].q[joint.q_index];
    for (size_t i = pose + 1; i < poses.size() && poses[i].q[joint.q_index] == before; ++i)
      poses[i].q[joint.q_index] =
          before < std::midpoint(own.lower, own.upper) ? own.upper : own.lower;
  }
  set_poses(workspace.move, std::move(poses));
}

}  // namespace kinescope
