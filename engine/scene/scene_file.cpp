#include "engine/scene/scene_file.hpp"

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/mesh_file.hpp"
#include "engine/robot/triangle_count.hpp"
#include "engine/scene/cloud_file.hpp"
#include "engine/scene/yaml_tree.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// assimp takes as much as there is of a text STL.
void require_whole_stl(const fs::path& path) {
  const std::string bytes = read_file(path, most_mesh_bytes, "a mesh");
  const size_t last_corner = bytes.rfind("vertex ");
  const bool is_text = bytes.find('\0') > bytes.size() && last_corner < bytes.size();
  if (is_text && bytes.find("endsolid", last_corner) > bytes.size())
    throw Error("it ends before its 'endsolid'. Save it again");
}

Solid solid_in(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (std::ranges::count(scene_object_extensions(), extension) == 0) {
    throw Error("that is not a mesh's or a cloud's extension. Use one of: {}",
                join(scene_object_extensions()));
  }
  if (extension == ".ply") check_triangle_count(least_triangles(path));  // Before it is read.
  if (auto points = read_cloud(path)) return cloud_solid(std::move(*points));
  if (extension == ".stl") require_whole_stl(path);
  auto [vertices, triangles] = read_triangles(path);
  return {.form = Form::mesh,
          .mesh = std::make_shared<Mesh>(std::move(vertices), std::move(triangles))};
}

}  // namespace

bool is_scene_file(const fs::path& path) {
  return is_yaml_with_any_key(
      path,
      "world robot_state allowed_collision_matrix fixed_frame_transforms robot_model_name "
      "object_colors link_padding link_scale collision_objects scene");
}

const std::vector<std::string>& scene_object_extensions() {
  static const std::vector<std::string> all{".stl", ".obj", ".dae", ".gltf", ".glb",
                                            ".ply", ".pcd", ".xyz", ".csv",  ".npy"};
  return all;
}

Solid cloud_solid(std::vector<glm::vec3> points) {
  return {.form = Form::cloud, .radius = 0.005, .mesh = std::make_shared<Mesh>(std::move(points))};
}

SceneObject read_scene_object(const fs::path& path) {
  const profiler::Range range(profiler::Domain::work, "read a mesh or a cloud");
  try {
    open_input(path);
    return {.name = path.stem(),
            .solids = {solid_in(path)},
            .source = fs::absolute(path).lexically_normal()};
  } catch (const Error& error) {
    const std::string_view cause = error.what();
    if (cause.starts_with(path.string())) throw;
    throw Error("{}{} {}{}", path.string(), cause.starts_with("line ") ? "," : ":", cause,
                cause.ends_with('.') ? "" : ".");
  }
}

const std::vector<std::string>& shipped_scenes() {
  static const std::vector<std::string> all{"table", "shelf", "cage"};
  return all;
}

Scene load_scene(const std::string& path_or_name, const Robot& robot, const Placement& mounting) {
  const fs::path path = path_or_name;
  if (std::ranges::count(scene_object_extensions(), extension_of(path)) > 0) {
    SceneObject object = read_scene_object(path);
    while (robot.tree.find_link(object.name)) object.name += "_object";
    return {{std::move(object)}};
  }
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored) || path.has_extension() || path.has_parent_path())
    return read_scene(path, robot, mounting);
  if (std::ranges::count(shipped_scenes(), path_or_name) == 0) {
    throw Error("'{}' is neither a file nor one of these scenes: {}.", path_or_name,
                join(shipped_scenes()));
  }
  return read_scene(share_folder() / "assets" / "scenes" / (path_or_name + ".yaml"), robot,
                    mounting);
}

}  // namespace kinescope
