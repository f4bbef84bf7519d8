#pragma once

#include "engine/robot/robot.hpp"
#include "engine/scene/scene.hpp"

// docs/scenes.md describes these files. Readers throw Error, naming the file, line and object.
// `mounting` is where the robot's root link stands: `Workspace::tree().links[0].origin`.
namespace kinescope {

/// A moveit_msgs/PlanningScene as YAML.
Scene read_scene(const std::filesystem::path& path, const Robot& robot,
                 const Placement& mounting = {});
/// Returns a note for each thing that had to change.
std::vector<std::string> write_scene(const std::filesystem::path& path, const Scene& scene,
                                     const Robot& robot, const Placement& mounting = {});

class YamlValue;
/// With the objects that a moveit_msgs/RobotState in that file holds, in place of their namesakes.
/// Throws YamlFault.
Scene with_held_objects(Scene scene, const std::filesystem::path& path, const YamlValue& state,
                        const Robot& robot, const Placement& mounting);

/// Whether a YAML file is a planning scene, rather than a trajectory or limits. It never throws.
bool is_scene_file(const std::filesystem::path& path);

/// With the usual radius for its points.
Solid cloud_solid(std::vector<glm::vec3> points);

/// A mesh or a point cloud at the origin. It has the file's stem as its name, which may be taken.
SceneObject read_scene_object(const std::filesystem::path& path);

/// What `read_scene_object` reads, in lower case and with their dots.
const std::vector<std::string>& scene_object_extensions();

/// "table", "shelf" and "cage".
const std::vector<std::string>& shipped_scenes();

/// A planning scene's file, a shipped scene's name, or the file of one mesh or cloud.
Scene load_scene(const std::string& path_or_name, const Robot& robot,
                 const Placement& mounting = {});

}  // namespace kinescope
