#pragma once

#include "engine/scene/yaml_tree.hpp"

namespace kinescope {

/// The joints of a moveit_msgs/RobotState, which scenes and requests both hold.
struct StateMessage {
  explicit StateMessage(const YamlValue& state);

  /// Refuses it unless each of `names` has a position.
  void require_positions() const;

  YamlValue singles, multiples;  ///< `joint_state` and `multi_dof_joint_state`.
  std::vector<YamlValue> names, positions;
  std::vector<YamlValue> multiple_names, transforms;  ///< There are as many of each.
};

}  // namespace kinescope
