#include "engine/robot/tool.hpp"

#include <algorithm>

#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"

namespace kinescope {
namespace {

bool has_word(const std::string& name, std::string_view words) {
  const std::string lower = lowered(name);
  const auto parts = split(lower, "_-/ 0123456789");
  return std::ranges::find_first_of(parts, split(words)) != parts.end();
}

}  // namespace

int likely_tool(const Robot& robot, std::optional<int> group) {
  const std::vector<Link>& links = robot.tree.links;
  const std::vector<int> joints = joints_of(robot, group);
  std::vector<int> depth(links.size());
  std::vector<bool> is_leg(links.size());
  std::vector<bool> is_jaw(links.size());
  std::tuple<bool, bool, bool, int, bool, int, int> best{};
  for (int i = 1; i < own_link_count(robot); ++i) {
    const Link& link = links[i];
    const bool is_finger =
        has_word(link.name, "finger leftfinger rightfinger fingertip thumb knuckle");
    depth[i] = depth[link.parent] + (std::ranges::count(joints, i) > 0 && !is_finger ? 1 : 0);
    is_leg[i] =
        is_leg[link.parent] || (link.joint.independent() &&
                                has_word(link.name, "leg hip thigh knee shank calf ankle wheel"));
    // A tool on a jaw would have the gripper move to help the arm.
    is_jaw[i] = is_jaw[link.parent] ||
                (link.joint.velocity_count() > 0 &&
                 (is_finger || lowered(link.joint.name).find("gripper") != std::string::npos));
    const int effector = robot.end_effectors.end() - std::ranges::find(robot.end_effectors, i);
    const bool is_arm = !is_leg[i] && depth[i] >= 3;
    const bool is_named = has_word(link.name, "tcp tool ee eef foot");
    if (depth[i] > 0)
      best = std::max(best, {true, is_arm, !is_jaw[i], effector, is_named, depth[i], i});
  }
  if (std::get<0>(best)) return std::get<6>(best);
  return group ? likely_tool(robot) : own_link_count(robot) - 1;
}

Robot with_tool_point(Robot robot, const ToolOffset& offset) {
  Tree& tree = robot.tree;
  tree.links.resize(own_link_count(robot));
  std::string name = "tool_point";
  while (tree.find_link(name) || tree.find_joint(name + "_joint")) name += '_';
  tree.links.push_back({.name = name,
                        .parent = offset.link,
                        .origin = {rotation_from_rpy(offset.rpy), offset.position},
                        .joint = {.name = name + "_joint"},
                        .is_adjustable = true});
  tree.number_coordinates();
  robot.tool_offset = offset;
  return robot;
}

}  // namespace kinescope
