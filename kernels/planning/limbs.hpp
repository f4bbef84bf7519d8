#pragma once

#include "kernels/planning/quest.hpp"

// Two arms that must each find a way out of clutter take hundreds of times longer together than
// apart. A limb is a chain of moving joints that does not fork.
namespace kinescope {

/// A quest for each limb that has somewhere to go, each from where the last one ends. There are
/// none if the robot has only one limb.
std::vector<Quest> quests_by_limb(const Quest& quest, bool is_reversed);

/// Their paths one after another.
JointPath in_turn(std::span<const JointPath> paths);
/// Their paths all at once, each at an even pace. That may not be free.
JointPath at_once(std::span<const JointPath> paths);

}  // namespace kinescope
