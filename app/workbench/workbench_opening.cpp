#include "app/workbench/reloader.hpp"
#include "app/workbench/request_opening.hpp"
#include "app/workbench/scene_editor.hpp"
#include "app/workbench/sensor_editor.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/control/control_demos.hpp"
#include "engine/planning/planning_demos.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/robot/srdf.hpp"
#include "engine/workspace/reloading.hpp"
#include "kernels/runtime/error.hpp"

// The Workbench's ways of bringing in another workspace, or more for the one that it has.

namespace kinescope {

namespace fs = std::filesystem;

namespace {

Jobs::Finish read_srdf_into(Workbench& bench, const fs::path& path, const Workspace& before,
                            XacroArguments arguments, const KernelConfig& config) {
  LoadOptions options = options_of(*before.robot);
  options.srdf = fs::absolute(path);
  options.arguments.merge(arguments);
  const WorkspaceFile file = carried_over(before, load_again(*before.robot, options));
  return [&bench, name = path.filename().string(), before, file,
          preview = std::make_shared<Preview>(file.workspace, config)] {
    if (bench.workspace != before)
      throw Error("{} was not used, as the workspace changed while it was read.", name);
    bench.carry_on_with(file, preview);
    bench.messages.tell(formatted("Groups and states now come from {}.", name));
  };
}

}  // namespace

Jobs::Finish read_request_into(Workbench& bench, const fs::path& path, const Workspace& before) {
  Workspace after = before;
  std::vector<std::string> notes = planning::apply_request(path, after);
  return [&bench, name = path.filename().string(), before, after, notes = std::move(notes)] {
    if (bench.workspace != before)
      throw Error("{} was not used, as the workspace changed while it was read.", name);
    bench.commit();
    bench.workspace = after;
    bench.selected_object.reset();
    bench.wants_plan = true;
    bench.messages.tell(formatted("The start and the goal now come from {}.", name));
    for (const std::string& note : notes) bench.messages.tell(note);
  };
}

void Workbench::open(const std::string& path_or_name, std::optional<FileKind> kind,
                     std::function<void()> then) {
  open_with({.package_paths = options_.package_paths}, path_or_name, kind, std::move(then));
}

void Workbench::open_with(const LoadOptions& load, const fs::path& path,
                          std::optional<FileKind> kind, std::function<void()> then) {
  const auto token = std::make_shared<bool>();
  opening_ = token;
  argument_request.reset();
  const auto work = [this, path, kind, token, then, load, request = ++opens_, before = workspace,
                     config = scene_config(Device::cpu)]() -> Jobs::Finish {
    const auto and_then = [&](Jobs::Finish finish) {
      return [then, finish = std::move(finish)] {
        finish();
        if (then) then();
      };
    };
    if (is_srdf(path)) return and_then(read_srdf_into(*this, path, before, load.arguments, config));
    if (!kind && planning::is_request_file(path))
      return and_then(read_request_into(*this, path, before));
    const FileKind found = kind ? *kind : kind_of(path);
    if (found == FileKind::scene) return and_then(read_scene_into(*this, path, before));
    if (found == FileKind::object) return and_then(read_object_into(*this, path));
    if (found == FileKind::photo) return and_then(read_photo_into(*this, path));
    const WorkspaceFile file = after_opening(path, found, before, load);
    return [=, this, held = token, preview = std::make_shared<Preview>(file.workspace, config)] {
      if (request != opens_) return;
      if (found == FileKind::limits || found == FileKind::log) {
        add_from(path, found, before, preview);
        if (then) then();
        return;
      }
      document.leave([=, this] {
        replace_with(file, preview);
        if (found == FileKind::robot) remember_robot();
        if (found == FileKind::robot && !workspace.scene.objects.empty())
          messages.tell("The scene's objects were kept. Clear, in the Scene tab, removes them.");
        if (found == FileKind::robot && !workspace.sensors.empty())
          messages.tell("The sensors were kept, and are now fixed to the world.");
        if (then) then();
      });
    };
  };
  const auto retry = [this, path, kind, then = std::move(then)](const LoadOptions& fuller) {
    open_with(fuller, path, kind, then);
  };
  jobs.start(formatted("Opening {}", path.filename().string()),
             asking_for_arguments(*this, path, load, work, retry));
}

void Workbench::carry_on_with(const WorkspaceFile& file, std::shared_ptr<Preview> preview) {
  commit();
  const std::optional<int> link =
      selected ? file.workspace.robot->tree.find_link(robot().tree.links[*selected].name)
               : std::nullopt;
  const std::optional<std::string> object = selected_object;
  document.carry_on_with(file);
  adopt(std::move(preview));
  selected = link;
  selected_object = object;
  messages.tell(formatted("Reloaded {}.", robot().path.filename().string()));
  for (const std::string& change : file.changes) messages.report(change);
  tell_of_warnings();
}

void Workbench::open_demo(const Demo& demo) {
  const auto work = [this, demo, request = ++opens_, config = scene_config(Device::cpu)] {
    const WorkspaceFile file{demo.make(), {.shows_simulation = true}};
    return [this, request, file, preview = std::make_shared<Preview>(file.workspace, config)] {
      if (request == opens_) document.leave([=, this] { replace_with(file, preview); });
    };
  };
  jobs.start("Opening a demo", work);
}

void Workbench::replace_with(const WorkspaceFile& file, std::shared_ptr<Preview> preview) {
  commit();
  adopt(std::move(preview));
  photo.reset();
  messages.shown.clear();
  playback.seek(1);
  tell_of_warnings();
  begin(file);
}

/// Edits that were made while the file was being read are kept.
void Workbench::add_from(const fs::path& path, FileKind kind, const Workspace& before,
                         std::shared_ptr<Preview> preview) {
  if (workspace.robot != before.robot)
    throw Error("{} was not used, as the robot changed while it was read.", path.string());
  commit();
  Workspace edited = workspace;
  adopt(std::move(preview));
  edited.robot = workspace.robot;
  if (kind == FileKind::log) edited.log = workspace.log;
  workspace = edited;
  refresh();

  messages.shown.clear();
  const std::string name = path.filename();
  if (kind == FileKind::limits) {
    messages.tell(formatted("Limits now come from {}.", name));
    return tell_of_warnings();
  }
  messages.tell(formatted("Replaying {}, with {} samples.", name, workspace.log->time.size()));
  wants_move = simulator.is_shown || topic == Topic::planning;
  playback.seek(0);
  playback.toggle();
}

void Workbench::begin(const WorkspaceFile& file) {
  document.begin(file);
  // A robot alone has no view of its own.
  if (!file.path.empty() || file.view.camera) {
    degrees = file.view.degrees;
    wants_move = simulator.is_shown && !file.view.shows_simulation;
  }
  wants_camera = file.view.camera.has_value();
  if (wants_camera) camera = file.view.camera;
  wants_control = file.path.empty() && poses_control_problem(file.workspace);
  wants_plan =
      poses_planning_problem(file.workspace) && (file.path.empty() || !file.view.shows_simulation);
  if (wants_control || wants_plan) wants_move = false;
  if (wants_plan && file.path.empty() && !std::exchange(wants_camera, true))
    camera = planning_demo_camera;
  // The Plan tab would show a plan in place of the file's own motion.
  if (topic == Topic::planning && (!file.workspace.move.waypoints.empty() || file.workspace.log))
    wants_move = !file.view.shows_simulation;
  if (file.view.shows_simulation && !wants_control && !wants_plan) play_simulation();
  for (const std::string& change : file.changes) messages.report(change);
}

void Workbench::remember_robot() {
  const std::string& name = robot().source->gallery_name;
  recent.add(name.empty() ? robot().path.string() : name);
}

void Workbench::quit() {
  document.leave([this] { wants_to_quit = true; });
}

}  // namespace kinescope
