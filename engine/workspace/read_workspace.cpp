#include <nlohmann/json.hpp>

#include <climits>

#include "engine/collision/robot_shapes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/motion/workspace_edits.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/move_json.hpp"
#include "engine/workspace/path_json.hpp"
#include "engine/workspace/reloading.hpp"
#include "engine/workspace/robot_json.hpp"
#include "engine/workspace/scene_json.hpp"
#include "engine/workspace/sensors_json.hpp"
#include "engine/workspace/settings_json.hpp"
#include "engine/workspace/setup_json.hpp"
#include "engine/workspace/solvers_json.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using namespace json_readers;

void check_version(const JsonField& root) {
  const std::optional<JsonField> format = root.find("format");
  const std::optional<JsonField> version = root.find("version");
  if (!format || format->text() != workspace_format || !version) {
    throw Error(R"(it is not a workspace, which has "format": "{}" and a "version".)",
                workspace_format);
  }
  if (const size_t found = version->count(1, INT_MAX); found > workspace_version) {
    throw Error(
        "it is of format version {}, and this Kinescope reads up to version {}. Open it with a "
        "newer Kinescope.",
        found, workspace_version);
  }
}

void read_log_path(WorkspaceReading& reading, const JsonField& field) {
  const fs::path path = path_in(field, reading.folder);
  if (path.empty()) return;
  try {
    reading.workspace().log = std::make_shared<Log>(read_log(path, reading.robot()));
  } catch (const Error& error) {
    reading.note(formatted("The log is left out. {}", error.what()));
  }
}

void read_origin(WorkspaceReading& reading, const JsonField& field) {
  reading.file.path = path_in(field, reading.folder);
  reading.file.is_unsaved = true;
}

void migrate(Workspace& workspace, size_t version) {
  if (version > 4) return;
  // Up to version 4, these values were how a file left the choice to the optimiser.
  if (workspace.control.duration == 2) workspace.control.duration.reset();
  if (workspace.control.steps == 200U) workspace.control.steps.reset();
}

void read_parts(WorkspaceReading& reading, const JsonField& root) {
  Workspace& workspace = reading.workspace();
  const auto part = [&](auto reader) { return std::bind_front(reader, std::ref(reading)); };
  // It adds a link, which any other part may name.
  if (const std::optional<JsonField> setup = root.find("setup")) {
    if (const std::optional<JsonField> offset = setup->find("tool_offset"))
      read_tool_offset(reading, *offset);
  }
  root.read({{"format", skip},
             {"version", skip},
             {"robot", skip},
             {"move", part(read_move)},  // Its group chooses a tool, so it is first.
             {"setup", part(read_setup)},
             {"simulation",
              [&](const JsonField& field) { read_simulation(field, workspace.simulation); }},
             {"scene", into(workspace.scene, part(scene_in))},
             {"sphere_count", into(workspace.sphere_count, &JsonField::count, 1, most_spheres)},
             {"field", [&](const JsonField& field) { read_field(field, workspace.field); }},
             {"sensors", into(workspace.sensors, part(sensors_in))},
             {"control", into(workspace.control, control_in)},
             {"smoothing", into(workspace.smoothing, smoothing_in)},
             {"planning", into(workspace.planning, part(planning_in))},
             {"view", [&](const JsonField& field) { read_view(field, reading.file.view); }},
             {"autosave_of", part(read_origin)},
             {"log", part(read_log_path)}});
  set_link_inertials(workspace, workspace.setup.link_inertials);
  migrate(workspace, root.at("version").count(1, INT_MAX));
}

WorkspaceFile file_in(const JsonField& root, const fs::path& path, const LoadOptions& overrides) {
  check_version(root);
  const std::optional<JsonField> saved = root.find("robot");
  if (!saved) throw Error(R"(it has no "robot".)");
  const fs::path folder = fs::canonical(path).parent_path();
  auto [robot, has_changed] = robot_in(*saved, folder, overrides);
  WorkspaceReading reading(
      {.workspace = Workspace(std::move(robot)), .path = fs::absolute(path).lexically_normal()},
      folder, has_changed);
  read_parts(reading, root);
  if (has_changed) {
    reading.note(formatted(
        "The files of {} have changed since the workspace was saved, so check the motion.{}",
        reading.robot().name, reading.names_changed()));
  }
  return std::move(reading.file);
}

}  // namespace

bool is_workspace_file(const fs::path& path) { return extension_of(path) == workspace_extension; }

WorkspaceFile carried_over(const Workspace& workspace, Robot robot) {
  const nlohmann::ordered_json json = workspace_json(workspace);
  WorkspaceReading reading({Workspace(std::move(robot))}, {}, true);
  read_parts(reading, JsonField(json));
  if (const std::string names = reading.names_changed(); !names.empty())
    reading.note(formatted("{} has changed.{}", reading.robot().name, names));
  WorkspaceFile file = std::move(reading.file);
  if (workspace.log && workspace.log->path.empty())
    file.changes.emplace_back("The computed motion was for the earlier model, and is left out.");
  return file;
}

WorkspaceFile read_workspace(const fs::path& path, const LoadOptions& overrides) {
  std::error_code ignored;
  const fs::file_time_type written = fs::last_write_time(path, ignored);
  const std::string text = read_file(path, 2e9, "a workspace");
  try {
    const nlohmann::ordered_json json = parse_json(text);
    WorkspaceFile file = file_in(JsonField(json), path, overrides);
    file.written = written;
    if (file.changes.empty()) return file;

    auto robot = std::make_shared<Robot>(*file.workspace.robot);
    for (std::string& change : file.changes) {
      change = formatted("{}: {}", path.string(), change);
      robot->problems.push_back({.text = change});
    }
    file.workspace.robot = std::move(robot);
    return file;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace kinescope
