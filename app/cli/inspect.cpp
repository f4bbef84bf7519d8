#include <nlohmann/json.hpp>

#include <format>
#include <ostream>

#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope::cli {
namespace {

Json bounds_json(const Robot& robot) {
  const Bounds bounds =
      visual_bounds(robot, link_poses_at(robot.tree, robot.tree.neutral_configuration()));
  if (bounds.empty()) return nullptr;
  const auto& [low, high] = bounds;
  return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

/// JSON has no infinity, so a limit that is not given prints as null.
Json limits_json(const Robot& robot) {
  Json all = Json::object();
  for (const Coordinate& coordinate :
       velocity_coordinates(robot.tree, robot.tree.independent_joints())) {
    const Limits& limits = robot.limits[coordinate.index];
    all[coordinate.name] = {{"lower", limits.lower},       {"upper", limits.upper},
                            {"velocity", limits.velocity}, {"acceleration", limits.acceleration},
                            {"jerk", limits.jerk},         {"effort", limits.effort}};
  }
  return all;
}

Json robot_json(const Robot& robot, const Setup& setup) {
  const Tree& tree = robot.tree;
  Json json{{"name", robot.name},          {"path", robot.path.string()},
            {"dof", tree.velocity_count},  {"joints", joint_names(tree, tree.independent_joints())},
            {"mass", total_mass(tree)},    {"bounds", bounds_json(robot)},
            {"warnings", robot.warnings},  {"tool", tree.links[setup.tool].name},
            {"home", robot.home},          {"links", Json::array()},
            {"poses", Json::array()},      {"groups", Json::object()},
            {"limits", limits_json(robot)}};
  for (const Link& link : tree.links) json["links"].push_back(link.name);
  for (const NamedPose& pose : robot.poses) json["poses"].push_back(pose.name);
  for (const Group& group : robot.groups)
    json["groups"][group.name] = joint_names(tree, group.joints);
  return json;
}

void print_joints(const Robot& robot, const Console& console) {
  const auto cell = [](double limit) {
    return std::isinf(limit) ? "-" : std::format("{:.5g}", limit);
  };
  std::vector<std::vector<std::string>> rows{
      {"joint", "type", "lower", "upper", "velocity", "acceleration", "jerk", "effort"}};
  for (const Link& link : robot.tree.links) {
    const Joint& joint = link.joint;
    if (joint.type == JointType::fixed) continue;
    auto& row = rows.emplace_back(
        std::vector{joint.name, std::string(joint.mimic ? "mimic" : to_string(joint.type))});
    if (joint.mimic || joint.velocity_count() > 1) continue;
    const auto& [lower, upper, velocity, acceleration, jerk, effort] = robot.limits[joint.v_index];
    for (const double limit : {lower, upper, velocity, acceleration, jerk, effort})
      row.push_back(cell(limit));
  }
  print_table(console, rows);
}

}  // namespace

void inspect(const Options& options, const Console& console) {
  const Workspace workspace = workspace_from(options, true);
  const Robot& robot = *workspace.robot;
  if (options.json) return print_json(console, robot_json(robot, workspace.setup));

  console.out << std::format("{}: {} degrees of freedom, {} links, {:.6g} kg\n{}\n\n", robot.name,
                             robot.tree.velocity_count, robot.tree.links.size(),
                             total_mass(robot.tree), robot.path.string());
  print_joints(robot, console);
  console.out << "\nTool: " << robot.tree.links[workspace.setup.tool].name << '\n';
  if (!robot.poses.empty()) console.out << "Poses: " << join(robot.poses, &NamedPose::name) << '\n';
  if (!robot.groups.empty()) console.out << "Groups: " << join(robot.groups, &Group::name) << '\n';
  for (const std::string& warning : robot.warnings) console.out << "Warning: " << warning << '\n';
}

}  // namespace kinescope::cli
