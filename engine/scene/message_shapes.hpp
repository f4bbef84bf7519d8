#pragma once

#include "engine/scene/scene.hpp"
#include "engine/scene/yaml_tree.hpp"

// The geometry of a moveit_msgs/CollisionObject.
namespace kinescope {

/// With this as the `db` of an object's `type`, its `key` says what MoveIt has no word for.
inline constexpr std::string_view own_type_db = "kinescope";
inline constexpr std::string_view cloud_type = "cloud";
inline constexpr std::string_view half_space_type = "half-space";

/// Vertices and triangles that are written out in one scene.
inline constexpr size_t most_listed_elements = 5'000'000;
/// Links and objects in its matrix of allowed pairs.
inline constexpr size_t most_matrix_names = 1000;

glm::dvec3 point_of(const YamlValue& value);
/// Of a quaternion. As in MoveIt, all zeros is no turn.
glm::dmat3 rotation_of(const YamlValue& value);
/// A geometry_msgs/Pose. One that is absent moves nothing.
Placement pose_of(const YamlValue& pose);
Placement transform_of(const YamlValue& transform);

/// A std_msgs/ColorRGBA.
glm::vec4 colour_of(const YamlValue& colour);

bool has_own_type(const YamlValue& object, std::string_view key);

/// Reads the objects of one file.
class ShapeReader {
 public:
  ShapeReader(std::filesystem::path path, std::vector<std::filesystem::path> package_paths)
      : path_(std::move(path)), package_paths_(std::move(package_paths)) {}

  /// Its solids, its source, and its placement in its header's frame.
  SceneObject read(const YamlValue& object);

 private:
  Solid mesh_of(const YamlValue& mesh, std::filesystem::path& source);
  Solid listed_mesh(const YamlValue& mesh);

  std::filesystem::path path_;
  std::vector<std::filesystem::path> package_paths_;
  std::map<std::filesystem::path, Solid> resources_;
  size_t listed_elements_ = 0;
};

}  // namespace kinescope
