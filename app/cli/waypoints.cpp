#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/pick_and_place.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

const SceneObject& object_named(const Scene& scene, const std::string& name) {
  if (const std::optional<size_t> found = scene.find(name)) return scene.objects[*found];
  if (scene.objects.empty()) throw Error("there is no scene to hold '{}'. Give --scene.", name);
  throw Error("the scene has no object '{}'. Use: {:.400}.", name,
              join(scene.objects, &SceneObject::name));
}

/// OBJECT or OBJECT:LINK. An object's own name may have a colon.
Handover grasp_of(const std::string& text, const Workspace& workspace) {
  const size_t colon = workspace.scene.find(text) ? std::string::npos : text.rfind(':');
  return {object_named(workspace.scene, text.substr(0, colon)).name,
          colon < text.size() ? find_link(*workspace.robot, text.substr(colon + 1))
                              : workspace.setup.tool};
}

Handover release_of(const std::string& name, const Workspace& workspace) {
  bool is_held = object_named(workspace.scene, name).holder.has_value();
  for (const Waypoint& waypoint : workspace.move.waypoints) {
    if (waypoint.handover && waypoint.handover->object == name)
      is_held = waypoint.handover->holder.has_value();
  }
  if (!is_held) throw Error("nothing holds '{}' there. Give --grasp at an earlier --via.", name);
  return {name};
}

void add_handover(const std::string& option, const std::string& text, Workspace& workspace) {
  try {
    std::optional<Handover>& handover = workspace.move.waypoints.back().handover;
    if (handover) throw Error("a waypoint has one grasp or release. Repeat its --via for another.");
    handover = option == "--grasp" ? grasp_of(text, workspace) : release_of(text, workspace);
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

void add_handling(const std::string& option, const std::string& text, Workspace& workspace) {
  try {
    const size_t pose = workspace.move.waypoints.size();
    const bool is_down = option == "--place" && text == "down" && !workspace.scene.find(text);
    const auto name =
        is_down ? std::nullopt : std::optional(object_named(workspace.scene, text).name);
    insert_poses(workspace, pose,
                 option == "--pick" ? poses_to_pick(workspace, pose, *name)
                                    : poses_to_place(workspace, pose, name));
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

}  // namespace

void add_waypoints(const Options& options, Workspace& workspace) {
  Move& move = workspace.move;
  if (!options.steps.empty()) move.waypoints.clear();
  bool is_paused = false;  // A pick's last waypoint may have a pause of its own.
  for (const auto& [option, text] : options.steps) {
    is_paused &= option == "--pause" || option == "--grasp" || option == "--release";
    if (option.ends_with("via")) {
      move.waypoints.emplace_back(
          parse_pose(option, text, workspace,
                     move.waypoints.empty() ? move.start : move.waypoints.back().q),
          option == "--line-via" ? Route::cartesian : Route::joint);
    } else if (option == "--pick" || option == "--place") {
      add_handling(option, text, workspace);
    } else if (move.waypoints.empty()) {
      throw Error("{} goes after the --via at which to stop.", option);
    } else if (option == "--pause") {
      if (std::exchange(is_paused, true)) throw Error("A waypoint has one --pause.");
      move.waypoints.back().pause = parse_number(text);
    } else {
      add_handover(option, text, workspace);
    }
  }
  if (options.move.route == Route::cartesian) move.route = Route::cartesian;
}

}  // namespace kinescope::cli
