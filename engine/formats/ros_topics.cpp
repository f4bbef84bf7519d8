#include "engine/formats/ros_topics.hpp"

#include <set>

#include "engine/io/text.hpp"
#include "kernels/runtime/formatted.hpp"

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
      {"sensor_msgs/Image",
       "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\nuint8 is_bigendian\n"
       "uint32 step\nuint8[] data\n"},
      {"sensor_msgs/RegionOfInterest",
       "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n"},
      {"sensor_msgs/CameraInfo",
       "std_msgs/Header header\nuint32 height\nuint32 width\nstring distortion_model\nfloat64[] d\n"
       "float64[9] k\nfloat64[9] r\nfloat64[12] p\nuint32 binning_x\nuint32 binning_y\n"
       "sensor_msgs/RegionOfInterest roi\n"},
      {"sensor_msgs/PointField",
       "uint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\n"
       "uint8 FLOAT32=7\nuint8 FLOAT64=8\nstring name\nuint32 offset\nuint8 datatype\n"
       "uint32 count\n"},
      {"sensor_msgs/PointCloud2",
       "std_msgs/Header header\nuint32 height\nuint32 width\nsensor_msgs/PointField[] fields\n"
       "bool is_bigendian\nuint32 point_step\nuint32 row_step\nuint8[] data\nbool is_dense\n"},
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
      text += formatted("{:=<80}\nMSG: {}\n{}", "", word, definition_of(word, given));
  }
  return text;
}

/// Reliable, in the numbers that every release of rosbag2 reads. A latched topic's one message
/// also reaches those who subscribe after it was played.
std::string qos_of(bool is_latched) {
  constexpr std::string_view unset = "{sec: 0, nsec: 0}";
  return formatted(
      "- history: 1\n  depth: {0}\n  reliability: 1\n  durability: {1}\n  deadline: {2}\n"
      "  lifespan: {2}\n  liveliness: 1\n  liveliness_lease_duration: {2}\n"
      "  avoid_ros_namespace_conventions: false",
      is_latched ? 1 : 100, is_latched ? 1 : 2, unset);
}

}  // namespace

McapTopic ros_topic(std::string name, std::string_view type, bool is_latched) {
  std::set<std::string_view> given;
  return {std::move(name), std::string(type).insert(type.find('/'), "/msg"),
          definition_of(type, given), qos_of(is_latched)};
}

std::vector<McapTopic> ros_topics() {
  return {ros_topic("/robot_description", "std_msgs/String", true),
          ros_topic("/tf_static", "tf2_msgs/TFMessage", true),
          ros_topic("/joint_trajectory", "trajectory_msgs/JointTrajectory"),
          ros_topic("/joint_states", "sensor_msgs/JointState"),
          ros_topic("/tf", "tf2_msgs/TFMessage")};
}

}  // namespace kinescope::formats
