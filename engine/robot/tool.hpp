#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// The link that most likely carries a tool, among those that a group, or any joint, moves. It
/// prefers an arm to a leg, then an SRDF end effector, a name such as `tcp`, and the longest chain.
int likely_tool(const Robot& robot, std::optional<int> group = {});

/// The links that the robot's files give, which come first in its tree.
inline int own_link_count(const Robot& robot) {
  return std::ssize(robot.tree.links) - (robot.tool_offset ? 1 : 0);
}

/// With a fixed link at that offset, in place of any that it was given before. That link comes
/// last, out of depth-first order, so that all the others keep their numbers.
Robot with_tool_point(Robot robot, const ToolOffset& offset);

}  // namespace kinescope
