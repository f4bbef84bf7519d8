#include "engine/motion/fingers.hpp"

#include <glm/geometric.hpp>

#include <cmath>

#include "engine/collision/robot_shapes.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"

namespace kinescope {

Fingers::Fingers(const Workspace& workspace)
    : tool_(workspace.setup.tool), open_(workspace.move.start), shut_(open_) {
  const Robot& robot = *workspace.robot;
  const Tree& tree = robot.tree;
  const int wrist = mover_of(tree, tool_);
  for (int link = wrist; link < std::ssize(tree.links); ++link) {
    if (carries(tree, wrist, link) && mover_of(tree, link) != wrist) links_.push_back(link);
  }
  // Grippers differ on which stop is open, so it is the one that is further from the tool's axis.
  const auto spread_at = [&](int joint, double position) {
    std::vector<double> q = workspace.move.start;
    q[joint] = position;
    const std::vector<double> poses = link_poses_at(tree, q);
    const glm::dvec3 ahead = approach_of(tree, tool_, poses);
    double spread = 0;
    for (const Part& part : robot.shapes->parts(robot)) {
      if (!has(part.link)) continue;
      const Placement in_tool =
          inverse(placement_in(poses, tool_)) * placement_in(poses, part.link);
      for (const Ball& ball : part.balls)
        spread += glm::length(glm::cross(in_tool * ball.centre, ahead));
    }
    return spread;
  };
  const std::vector<Limits> limits = workspace.limits();
  for (const int link : gripper_joints(workspace)) {
    const Joint& joint = tree.links[link].joint;
    const int i = joints_.emplace_back(joint.q_index);
    open_[i] = limits[joint.v_index].upper;
    shut_[i] = limits[joint.v_index].lower;
    if (spread_at(i, open_[i]) < spread_at(i, shut_[i])) std::swap(open_[i], shut_[i]);
  }
}

bool Fingers::are_nearer_shut(const std::vector<double>& q) const {
  double opening = 0;
  for (const int i : joints_) opening += (q[i] - shut_[i]) / (open_[i] - shut_[i]);
  return opening < 0.5 * joints_.size();
}

std::vector<double> Fingers::as_in(const std::vector<double>& other, std::vector<double> q) const {
  for (const int i : joints_) q[i] = other[i];
  return q;
}

Waypoint Fingers::closed(const std::vector<double>& q, Checker& checker) const {
  const std::shared_ptr<const World> whole = checker.world();
  World pinch = *whole;
  for (size_t a = 0; a < pinch.carried; ++a) {
    for (size_t b = a; b < pinch.parts.size(); ++b) {
      if (b < pinch.carried || !has(pinch.parts[a].link)) pinch.set_checked(a, b, false);
    }
  }
  Waypoint end{as_in(shut_, q)};
  std::vector<double> rows = q;
  rows.insert(rows.end(), end.q.begin(), end.q.end());
  checker.follow(std::make_shared<World>(std::move(pinch)));
  const std::optional<Obstruction> met = checker.first_obstruction(rows);
  checker.follow(whole);
  if (!met || !met->parts || met->share == 0) return end;

  const Part& object = whole->parts[(*met->parts)[1]];
  if (std::ranges::count(object.solids, Form::plane, &Solid::form) > 0) return end;
  for (const int i : joints_) end.q[i] = std::lerp(q[i], shut_[i], met->share);
  end.handover = {object.name, tool_};
  return end;
}

}  // namespace kinescope
