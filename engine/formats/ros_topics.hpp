#pragma once

#include "engine/io/mcap.hpp"

namespace kinescope::formats {

enum RosTopic { robot_description = 1, tf_static, joint_trajectory, joint_states, tf };

/// In the order of RosTopic.
std::vector<McapTopic> ros_topics();

}  // namespace kinescope::formats
