#include "engine/scene/scene_file.hpp"

#include "engine/formats/yaml_events.hpp"
#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/mesh_file.hpp"
#include "engine/scene/cloud_file.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// The keys of the outermost map, up to the first fault or the end of the file's first part.
std::vector<std::string> early_keys(const fs::path& path) {
  std::vector<std::string> keys;
  int depth = 0;
  bool is_key = false;
  const auto listen = [&](formats::YamlEvent event, std::string_view text, size_t /*line*/) {
    using enum formats::YamlEvent;
    if (depth == 1 && event != end) is_key = !is_key;
    if (depth == 1 && event == scalar && is_key) keys.emplace_back(text);
    depth += event == end ? -1 : event == scalar ? 0 : 1;
    if (depth > 64) throw Error("it is nested too deep");
  };
  try {
    std::string head(1 << 16, '\0');
    head.resize(open_input(path).read(head.data(), std::ssize(head)).gcount());
    formats::feed_yaml(path, {head}, listen);
  } catch (const Error&) {
    return keys;
  }
  return keys;
}

/// assimp takes as much as there is of a text STL.
void require_whole_stl(const fs::path& path) {
  const std::string bytes = read_file(path);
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
  if (auto points = read_cloud(path)) return cloud_solid(std::move(*points));
  if (extension == ".stl") require_whole_stl(path);
  auto [vertices, triangles] = read_triangles(path);
  return {.form = Form::mesh,
          .mesh = std::make_shared<Mesh>(std::move(vertices), std::move(triangles))};
}

}  // namespace

bool is_scene_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".yaml" && extension != ".yml") return false;
  const auto only_a_scenes = split(
      "world robot_state allowed_collision_matrix fixed_frame_transforms robot_model_name "
      "object_colors link_padding link_scale collision_objects scene");
  const std::vector<std::string> keys = early_keys(path);
  return std::ranges::find_first_of(keys, only_a_scenes) != keys.end();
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
