#pragma once

#include "engine/io/mcap.hpp"

namespace kinescope::formats {

enum RosTopic { robot_description = 1, tf_static, joint_trajectory, joint_states, tf };

/// `type` is such as "std_msgs/String".
McapTopic ros_topic(std::string name, std::string_view type, bool is_latched = false);

/// In the order of RosTopic.
std::vector<McapTopic> ros_topics();

}  // namespace kinescope::formats
