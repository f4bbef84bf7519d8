#include "app/workbench/opening.hpp"

#include <algorithm>

#include "app/workbench/sensor_editor.hpp"
#include "engine/io/files.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/limits_file.hpp"
#include "engine/scene/editing.hpp"
#include "engine/scene/scene_file.hpp"

namespace kinescope {

namespace fs = std::filesystem;

std::vector<std::string> photo_extensions() { return {".png", ".jpg", ".jpeg"}; }

FileKind kind_of(const fs::path& path) {
  if (is_workspace_file(path)) return FileKind::workspace;
  const std::string extension = extension_of(path);
  if (extension == ".yaml" || extension == ".yml") {
    if (is_scene_file(path)) return FileKind::scene;
    // Only a log is long, and that need not be read twice.
    if (std::error_code absent; fs::file_size(path, absent) > 1'000'000 && !absent)
      return FileKind::log;
    const std::string text = read_file(path);
    const auto has = [&](const char* key) { return text.find(key) < text.size(); };
    return has("joint_names") && has("time_from_start") ? FileKind::log : FileKind::limits;
  }
  if (std::ranges::count(photo_extensions(), extension) > 0) return FileKind::photo;
  if (std::ranges::count(log_extensions(), extension) > 0) return FileKind::log;
  return std::ranges::count(scene_object_extensions(), extension) > 0 ? FileKind::object
                                                                      : FileKind::robot;
}

WorkspaceFile after_opening(const fs::path& path, FileKind kind, Workspace workspace,
                            const LoadOptions& options) {
  if (kind == FileKind::workspace) return read_workspace(path, options);
  if (kind == FileKind::robot) {
    Workspace opened(load_robot(path, options));
    take_objects(opened, workspace);
    take_sensors(opened, workspace);
    return {std::move(opened)};
  }
  if (kind == FileKind::log) {
    workspace.log = std::make_shared<Log>(read_log(path, *workspace.robot));
  } else {
    auto robot = std::make_shared<Robot>(*workspace.robot);
    apply_limits_file(path, *robot);
    workspace.robot = std::move(robot);
  }
  return {std::move(workspace)};
}

}  // namespace kinescope
