#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// The link that most likely carries a tool, among those that a group, or any joint, moves. It
/// prefers an arm to a leg, then an SRDF end effector, a name such as `tcp`, and the longest chain.
int likely_tool(const Robot& robot, std::optional<int> group = {});

}  // namespace kinescope
