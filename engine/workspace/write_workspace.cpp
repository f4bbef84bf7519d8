#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cstring>

#include "engine/io/files.hpp"
#include "engine/workspace/move_json.hpp"
#include "engine/workspace/path_json.hpp"
#include "engine/workspace/placement_json.hpp"
#include "engine/workspace/reloading.hpp"
#include "engine/workspace/robot_json.hpp"
#include "engine/workspace/scene_json.hpp"
#include "engine/workspace/sensors_json.hpp"
#include "engine/workspace/settings_json.hpp"
#include "engine/workspace/setup_json.hpp"
#include "engine/workspace/solvers_json.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json file_json(const WorkspaceFile& file, const fs::path& folder) {
  const auto& [robot, setup, move, simulation, log, scene, sphere_count, field, sensors, control,
               smoothing, planning] = file.workspace;
  return {{"format", workspace_format},
          {"version", workspace_version},
          {"robot", robot_json(*robot, folder)},
          {"setup", setup_json(*robot, setup)},
          {"move", move_json(*robot, move)},
          {"simulation", simulation_json(simulation)},
          {"scene", scene_json(scene, robot->tree, folder)},
          {"sphere_count", or_null(sphere_count)},
          {"field", field_json(field)},
          {"sensors", sensors_json(sensors, robot->tree)},
          {"control", control_json(control)},
          {"smoothing", smoothing_json(smoothing)},
          {"planning", planning_json(planning, robot->tree)},
          {"log", log ? path_json(log->path, folder) : Json()},
          {"view", view_json(file.view)}};
}

/// It is on the disk before it replaces the earlier file, so a power cut leaves one or the other.
void write_json(const fs::path& path, const Json& json) {
  std::string text;
  try {
    text = json.dump(2) + '\n';
  } catch (const Json::type_error&) {
    throw Error("{}: cannot write it: a name or a path in it is not UTF-8. Rename that.",
                path.string());
  }
  replace_file(path, [&](const fs::path& temporary) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(temporary.c_str(), "we"), fclose);
    if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0 ||
        fsync(fileno(file.get())) != 0) {
      throw Error("{}", std::strerror(errno));
    }
  });
}

}  // namespace

Json workspace_json(const Workspace& workspace) { return file_json({workspace}, {}); }

void write_workspace(const WorkspaceFile& file) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(file.path)).parent_path();
  write_json(file.path, file_json(file, folder));
}

void write_autosave(const fs::path& path, const WorkspaceFile& file) {
  Json json = file_json(file, {});
  json["autosave_of"] = path_json(file.path, {});
  write_json(path, json);
}

}  // namespace kinescope
