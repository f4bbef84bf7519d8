#include "engine/motion/gripper.hpp"

#include <cmath>
#include <ranges>

#include "engine/collision/world_of.hpp"
#include "engine/motion/course.hpp"
#include "engine/motion/fingers.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/runtime/error.hpp"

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

std::optional<std::string> held_at(const Workspace& workspace, size_t pose) {
  std::map<std::string, std::optional<int>> holders;
  for (const SceneObject& object : workspace.scene.objects) {
    if (object.holder) holders[object.name] = object.holder;
  }
  for (const Waypoint& waypoint : workspace.move.waypoints | std::views::take(pose)) {
    if (waypoint.handover) holders[waypoint.handover->object] = waypoint.handover->holder;
  }
  const std::vector<int> hand = gripper_links(workspace.robot->tree, workspace.setup.tool);
  for (const auto& [name, holder] : holders) {
    if (std::ranges::count(hand, holder.value_or(-1)) > 0 && workspace.scene.find(name))
      return name;
  }
  return std::nullopt;
}

Scene scene_at(const Workspace& workspace, size_t pose) {
  const Tree tree = workspace.tree();
  Scene scene = workspace.scene;
  for (const Waypoint& waypoint : workspace.move.waypoints | std::views::take(pose)) {
    try {
      if (waypoint.handover)
        hand_over(scene, *waypoint.handover, tree, link_poses_at(tree, waypoint.q));
    } catch (const Error&) {
      continue;  // It is among the move's violations.
    }
  }
  return scene;
}

size_t insert_poses(Workspace& workspace, size_t pose, std::vector<Waypoint> added) {
  std::vector<Waypoint> poses = poses_of(workspace.move);
  for (const int link : gripper_joints(workspace)) {
    const int k = workspace.robot->tree.links[link].joint.q_index;
    for (size_t i = pose + 1; i < poses.size() && poses[i].q[k] == poses[pose].q[k]; ++i)
      poses[i].q[k] = added.back().q[k];
  }
  // A goal that only repeats the pose before it has served its turn.
  if (pose + 1 == poses.size() && poses[pose].q == poses[pose - 1].q) {
    poses.pop_back();
    --pose;
  }
  if (pose > 0 && !poses[pose].handover && added.size() > 1 && added.front().q == poses[pose].q) {
    poses[pose].handover = added.front().handover;
    added.erase(added.begin());
  }
  // A goal can hand nothing over.
  if (pose + 1 == poses.size() && added.back().handover)
    added.emplace_back(std::vector(added.back().q));
  poses[pose].pause = poses[pose].pause.value_or(0);
  added.back().pause = 0;
  poses.insert(poses.begin() + pose + 1, added.begin(), added.end());
  if (poses.size() > most_waypoints + 2)
    throw Error("A move has up to {} waypoints, and this needs {}.", most_waypoints,
                poses.size() - 2);
  set_poses(workspace.move, std::move(poses));
  return pose + added.size();
}

size_t add_gripper_move(Workspace& workspace, size_t pose) {
  const Fingers fingers(workspace);
  const std::vector<double> q = poses_of(workspace.move)[pose].q;
  if (const std::optional<std::string> held = held_at(workspace, pose))
    return insert_poses(workspace, pose,
                        {{.q = q, .handover = Handover{*held}}, {fingers.opened(q)}});
  if (fingers.are_nearer_shut(q)) return insert_poses(workspace, pose, {{fingers.opened(q)}});
  Checker checker;
  checker.follow(workspace.tree(), world_of(*workspace.robot, scene_at(workspace, pose)));
  return insert_poses(workspace, pose, {fingers.closed(q, checker)});
}

}  // namespace kinescope
