#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "engine/collision/robot_problems.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/collision/mesh.hpp"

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

Json scene_json(const Scene& scene, const Tree& tree) {
  const auto list_of = [](const glm::dvec3& vector) { return Json{vector.x, vector.y, vector.z}; };
  Json objects = Json::array();
  for (const SceneObject& object : scene.objects) {
    Json shapes = Json::array();
    for (const Solid& solid : object.solids) {
      const glm::dvec3 middle = solid.mesh ? solid.mesh->nodes()[0].centre : glm::vec3(0);
      Json shape{{"form", to_string(solid.form)},
                 {"centre", list_of(object.placement * solid.placement * (middle * solid.scale))}};
      if (solid.form == Form::box) shape["size"] = list_of(solid.size);
      if (solid.radius > 0) shape["radius"] = solid.radius;
      if (solid.length > 0) shape["length"] = solid.length;
      if (solid.mesh) {
        shape["size"] = list_of(2 * solid.scale * glm::dvec3(solid.mesh->nodes()[0].half));
        shape["points"] = solid.mesh->vertices().size();
        shape["triangles"] = solid.mesh->triangles().size();
      }
      shapes.push_back(std::move(shape));
    }
    objects.push_back({{"name", object.name},
                       {"holder", object.holder ? Json(tree.links[*object.holder].name) : Json()},
                       {"shapes", std::move(shapes)}});
  }
  return objects;
}

Json problems_json(const Robot& robot) {
  Json all = Json::array();
  for (const ModelProblem& problem : robot.problems) {
    all.push_back({{"kind", to_string(problem.kind)},
                   {"link", problem.link < 0 ? Json() : Json(robot.tree.links[problem.link].name)},
                   {"text", problem.text},
                   {"places_tried", problem.places_tried}});
  }
  return all;
}

Json robot_json(const Robot& robot, const Workspace& workspace) {
  const Setup& setup = workspace.setup;
  const Tree& tree = robot.tree;
  Json json{
      {"name", robot.name},           {"path", robot.path.string()},
      {"dof", tree.velocity_count},   {"joints", joint_names(tree, tree.independent_joints())},
      {"mass", total_mass(tree)},     {"bounds", bounds_json(robot)},
      {"warnings", robot.warnings()}, {"tool", tree.links[setup.tool].name},
      {"home", robot.home},           {"links", Json::array()},
      {"poses", Json::array()},       {"groups", Json::object()},
      {"limits", limits_json(robot)}};
  for (const Link& link : tree.links) json["links"].push_back(link.name);
  for (const NamedPose& pose : robot.poses) json["poses"].push_back(pose.name);
  for (const Group& group : robot.groups)
    json["groups"][group.name] = joint_names(tree, group.joints);
  json["problems"] = problems_json(robot);
  json["scene"] = scene_json(workspace.scene, tree);
  return json;
}

void print_joints(const Robot& robot, const Console& console) {
  const auto cell = [](double limit) {
    return std::isinf(limit) ? "-" : formatted("{:.5g}", limit);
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
  Robot robot = *workspace.robot;
  robot.problems = problems_of(*workspace.robot);
  if (options.json) return print_json(console, robot_json(robot, workspace));

  console.out << formatted("{}: {} degrees of freedom, {} links, {:.6g} kg\n{}\n\n", robot.name,
                           robot.tree.velocity_count, robot.tree.links.size(),
                           total_mass(robot.tree), robot.path.string());
  print_joints(robot, console);
  console.out << "\nTool: " << robot.tree.links[workspace.setup.tool].name << '\n';
  if (!robot.poses.empty()) console.out << "Poses: " << join(robot.poses, &NamedPose::name) << '\n';
  if (!robot.groups.empty()) console.out << "Groups: " << join(robot.groups, &Group::name) << '\n';
  if (const auto& objects = workspace.scene.objects; !objects.empty())
    console.out << "Scene: " << join(objects, &SceneObject::name) << '\n';
  for (const std::string& warning : robot.warnings()) console.out << "Warning: " << warning << '\n';
}

}  // namespace kinescope::cli
