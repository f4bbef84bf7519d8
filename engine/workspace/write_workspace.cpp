#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cmath>
#include <cstring>

#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/workspace/path_json.hpp"
#include "engine/workspace/placement_json.hpp"
#include "engine/workspace/reloading.hpp"
#include "engine/workspace/scene_json.hpp"
#include "engine/workspace/sensors_json.hpp"
#include "engine/workspace/solvers_json.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json robot_json(const Robot& robot, const fs::path& folder) {
  const auto& [gallery_name, floating, srdf, package_paths, digest, arguments, urdf] =
      *robot.source;
  Json packages = Json::array();
  for (const fs::path& path : package_paths) {
    if (!path.empty()) packages.push_back(path_json(path, folder));
  }
  Json json{{gallery_name.empty() ? "file" : "gallery",
             gallery_name.empty() ? path_json(robot.path, folder) : Json(gallery_name)},
            {"floating", floating},
            {"srdf", path_json(srdf, folder)},
            {"limits", path_json(robot.limits_file, folder)},
            {"package_paths", packages},
            {"digest", digest}};
  if (!arguments.empty()) json["arguments"] = arguments;
  return json;
}

Json offset_json(const Tree& tree, const ToolOffset& offset) {
  const auto& [link, position, rpy] = offset;
  return {{"link", tree.links[link].name}, {"position", list_of(position)}, {"rpy", list_of(rpy)}};
}

Json setup_json(const Robot& robot, const Setup& setup) {
  const Tree& tree = robot.tree;
  const auto& [tool, payload, payload_centre, wrench, gravity, position, rpy, rotor_inertias,
               link_masses, link_inertials, joint_losses, limits] = setup;
  const auto& [force, moment] = wrench;
  Json json{{"tool", tree.links[tool].name},
            {"tool_offset", robot.tool_offset ? offset_json(tree, *robot.tool_offset) : Json()},
            {"payload", payload},
            {"payload_centre", list_of(payload_centre)},
            {"wrench", {{"force", list_of(force)}, {"moment", list_of(moment)}}},
            {"gravity", list_of(gravity)},
            {"base_position", list_of(position)},
            {"base_rpy", list_of(rpy)},
            {"rotor_inertias", Json::object()},
            {"link_masses", Json::object()},
            {"limits", Json::object()}};
  for (const auto& [link, inertia] : rotor_inertias)
    json["rotor_inertias"][tree.links[link].joint.name] = inertia;
  for (const auto& [link, mass] : link_masses) json["link_masses"][tree.links[link].name] = mass;
  for (const auto& [link, inertial] : link_inertials)
    json["link_inertials"][tree.links[link].name] = inertial_json(inertial);
  for (const auto& [link, losses] : joint_losses) {
    const auto& [damping, friction] = losses;
    json["joint_losses"][tree.links[link].joint.name] = {{"damping", damping},
                                                         {"friction", friction}};
  }
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  for (const auto& [place, value] : limits) {
    json["limits"][coordinates[place.first].name][limit_kinds[place.second].name] =
        std::isinf(value) ? Json() : Json(value);
  }
  return json;
}

Json handover_json(const Tree& tree, const Handover& handover) {
  const auto& [object, holder] = handover;
  return {{"object", object}, {"holder", holder ? Json(tree.links[*holder].name) : Json()}};
}

Json move_json(const Robot& robot, const Move& move) {
  const auto& [start, goal, waypoints, route, method, duration, samples, speed, group] = move;
  const auto coordinates = position_coordinates(robot.tree, robot.tree.independent_joints());
  const auto pose_json = [&](const std::vector<double>& q) {
    Json pose = Json::object();
    for (const Coordinate& coordinate : coordinates) pose[coordinate.name] = q[coordinate.index];
    return pose;
  };
  Json stops = Json::array();
  for (const auto& [q, its_route, pause, handover] : waypoints) {
    stops.push_back({{"route", to_string(its_route)},
                     {"pose", pose_json(q)},
                     {"pause", or_null(pause)},
                     {"handover", handover ? handover_json(robot.tree, *handover) : Json()}});
  }
  return {{"group", group ? Json(robot.groups[*group].name) : Json()},
          {"method", to_string(method)},
          {"speed", speed},
          {"duration", or_null(duration)},
          {"samples", or_null(samples)},
          {"start", pose_json(start)},
          {"waypoints", stops},
          {"route", to_string(route)},
          {"goal", pose_json(goal)}};
}

Json simulation_json(const SimulationSetup& setup) {
  const auto& [drive, integrator, step, stiffness, damping, has_limits, saturates, has_losses,
               has_ground, count, spreads] = setup;
  const auto& [start, payload, gain] = spreads;
  return {{"drive", to_string(drive)},
          {"integrator", to_string(integrator)},
          {"step", or_null(step)},
          {"stiffness", stiffness},
          {"damping", damping},
          {"limits", has_limits},
          {"saturation", saturates},
          {"losses", has_losses},
          {"ground", has_ground},
          {"count", count},
          {"spreads", {{"start", start}, {"payload", payload}, {"gain", gain}}}};
}

Json field_json(const Field& field) {
  const auto& [goal, attraction, repulsion, influence, points] = field;
  Json json{{"goal", list_of(goal)},
            {"attraction", attraction},
            {"repulsion", repulsion},
            {"influence", influence}};
  if (!points) return json;
  for (const glm::dvec3& point : *points) json["points"].push_back(list_of(point));
  return json;
}

Json camera_json(const Viewpoint& camera) {
  const auto& [target, distance, azimuth, elevation] = camera;
  return {{"target", {widened(target.x), widened(target.y), widened(target.z)}},
          {"distance", widened(distance)},
          {"azimuth", widened(azimuth)},
          {"elevation", widened(elevation)}};
}

Json file_json(const WorkspaceFile& file, const fs::path& folder) {
  const auto& [robot, setup, move, simulation, log, scene, sphere_count, field, sensors, control,
               smoothing, planning] = file.workspace;
  const auto& [degrees, shows_simulation, camera] = file.view;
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
          {"view",
           {{"degrees", degrees},
            {"simulation", shows_simulation},
            {"camera", camera ? camera_json(*camera) : Json()}}}};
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
