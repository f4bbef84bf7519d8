#pragma once

#include "engine/robot/robot.hpp"
#include "engine/scene/state_message.hpp"

namespace kinescope {

/// Where the frames that a planning scene or a request may name are, in our world.
class MessageFrames {
 public:
  MessageFrames(const YamlValue& robot_state, const YamlValue& fixed_transforms, const Robot& robot,
                const Placement& mounting);

  /// An object's, or a subframe's.
  void add(const std::string& name, const Placement& placement);

  /// The frame that a std_msgs/Header names, in the world or as a link sees it. If it names none,
  /// that is the world or the link itself.
  Placement find(const YamlValue& header, std::optional<int> link = {}) const;
  /// Refuses, at `place`, a link that the robot state leaves free to move.
  Placement of_link(int link, const YamlValue& place) const;

  /// Whether it is below that frame's z = 0: on the whole, or if it floats, wholly and at home too.
  bool is_robot_behind(const Placement& plane) const;

 private:
  Placement read_state(const StateMessage& state, const Robot& robot, const Placement& mounting);
  void read_fixed(const YamlValue& transforms, const Placement& world);
  std::optional<Placement> look_up(std::string_view name, const YamlValue& place) const;

  const Tree& tree_;
  std::vector<double> link_poses_;
  std::vector<double> home_poses_;
  std::set<int> given_joints_;  ///< By link.
  std::map<std::string, Placement, std::less<>> others_;
};

}  // namespace kinescope
