#include "engine/formats/ros_topics.hpp"

#include <format>
#include <set>

#include "engine/io/text.hpp"

namespace kinescope::formats {
namespace {

const std::map<std::string_view, std::string_view>& message_fields() {
  static const std::map<std::string_view, std::string_view> fields{
      {"builtin_interfaces/Time", "int32 sec\nuint32 nanosec\n"},
      {"builtin_interfaces/Duration", "int32 sec\nuint32 nanosec\n"},
      {"std_msgs/String", "string data\n"},
      {"std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n"},
      {"sensor_msgs/JointState",
       "std_msgs/Header header\nstring[] name\nfloat64[] position\nfloat64[] velocity\n"
       "float64[] effort\n"},
      {"geometry_msgs/Vector3", "float64 x\nfloat64 y\nfloat64 z\n"},
      {"geometry_msgs/Quaternion", "float64 x 0\nfloat64 y 0\nfloat64 z 0\nfloat64 w 1\n"},
      {"geometry_msgs/Transform",
       "geometry_msgs/Vector3 translation\ngeometry_msgs/Quaternion rotation\n"},
      {"geometry_msgs/TransformStamped",
       "std_msgs/Header header\nstring child_frame_id\ngeometry_msgs/Transform transform\n"},
      {"tf2_msgs/TFMessage", "geometry_msgs/TransformStamped[] transforms\n"},
      {"trajectory_msgs/JointTrajectoryPoint",
       "float64[] positions\nfloat64[] velocities\nfloat64[] accelerations\nfloat64[] effort\n"
       "builtin_interfaces/Duration time_from_start\n"},
      {"trajectory_msgs/JointTrajectory",
       "std_msgs/Header header\nstring[] joint_names\n"
       "trajectory_msgs/JointTrajectoryPoint[] points\n"}};
  return fields;
}

/// A type's fields, then the definition of each type in them that has not been given yet.
std::string definition_of(std::string_view type, std::set<std::string_view>& given) {
  const std::string_view fields = message_fields().at(type);
  std::string text(fields);
  for (const std::string_view word : split(fields, " \n[]")) {
    if (message_fields().contains(word) && given.insert(word).second)
      text += std::format("{:=<80}\nMSG: {}\n{}", "", word, definition_of(word, given));
  }
  return text;
}

/// Reliable, in the numbers that every release of rosbag2 reads. A latched topic's one message
/// also reaches those who subscribe after it was played.
std::string qos_of(bool is_latched) {
  constexpr std::string_view unset = "{sec: 0, nsec: 0}";
  return std::format(
      "- history: 1\n  depth: {0}\n  reliability: 1\n  durability: {1}\n  deadline: {2}\n"
      "  lifespan: {2}\n  liveliness: 1\n  liveliness_lease_duration: {2}\n"
      "  avoid_ros_namespace_conventions: false",
      is_latched ? 1 : 100, is_latched ? 1 : 2, unset);
}

McapTopic topic(const char* name, std::string_view type, bool is_latched) {
  std::set<std::string_view> given;
  return {name, std::string(type).insert(type.find('/'), "/msg"), definition_of(type, given),
          qos_of(is_latched)};
}

}  // namespace

std::vector<McapTopic> ros_topics() {
  return {topic("/robot_description", "std_msgs/String", true),
          topic("/tf_static", "tf2_msgs/TFMessage", true),
          topic("/joint_trajectory", "trajectory_msgs/JointTrajectory", false),
          topic("/joint_states", "sensor_msgs/JointState", false),
          topic("/tf", "tf2_msgs/TFMessage", false)};
}

}  // namespace kinescope::formats
