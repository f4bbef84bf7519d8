#include <algorithm>
#include <cmath>

#include "engine/robot/coordinates.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "library/refusal.hpp"
#include "library/robot_state.hpp"

namespace kinescope::v1 {
namespace {

Workspace load(const std::string& source, const RobotOptions& options) {
  const LoadOptions load{
      .floating = options.floating,
      .visuals = false,
      .srdf = options.srdf,
      .limits = options.limits,
      .package_paths = {options.package_paths.begin(), options.package_paths.end()},
      .arguments = options.xacro_arguments};
  return is_workspace_file(source) ? read_workspace(source, load).workspace
                                   : Workspace(load_robot(source, load));
}

Workspace set_up(Workspace workspace, const RobotOptions& options) {
  const kinescope::Robot& robot = *workspace.robot;
  Setup& setup = workspace.setup;
  if (!options.group.empty()) workspace.choose_group(find_group(robot, options.group));
  if (!options.tool.empty()) setup.tool = find_link(robot, options.tool);
  if (const auto& mass = options.payload) {
    if (!(*mass >= 0 && *mass <= 1e6))
      refuse("The payload is {}, and must be from 0 to 1e6 kg.", *mass);
    setup.payload = *mass;
  }
  if (const auto& g = options.gravity) {
    if (!std::ranges::all_of(*g, [](double x) { return std::isfinite(x); }))
      refuse("Gravity must be three finite numbers.");
    setup.gravity = {(*g)[0], (*g)[1], (*g)[2]};
  }
  if (!options.scene.empty())
    workspace.scene = load_scene(options.scene, robot, workspace.tree().links[0].origin);
  return workspace;
}

}  // namespace

Robot::Robot(const std::string& source, const RobotOptions& options)
    : state_(with_public_errors(
          [&] { return std::make_shared<State>(set_up(load(source, options), options)); })) {}

std::string Robot::name() const { return state_->workspace.robot->name; }
size_t Robot::position_count() const { return state_->workspace.robot->tree.position_count; }
size_t Robot::velocity_count() const { return state_->workspace.robot->tree.velocity_count; }
std::string Robot::tool() const { return links()[state_->workspace.setup.tool]; }
std::vector<double> Robot::home() const { return state_->workspace.robot->home; }
std::vector<std::string> Robot::warnings() const { return state_->workspace.robot->warnings(); }

std::vector<Joint> Robot::joints() const {
  std::vector<Joint> joints;
  for (const Link& link : state_->workspace.robot->tree.links) {
    const kinescope::Joint& joint = link.joint;
    if (!joint.independent()) continue;
    joints.emplace_back(joint.name, std::string(to_string(joint.type)), joint.q_index,
                        joint.position_count(), joint.v_index, joint.velocity_count());
  }
  return joints;
}

std::vector<Limits> Robot::limits() const {
  std::vector<Limits> limits;
  for (const auto& [lower, upper, velocity, acceleration, jerk, effort] :
       state_->workspace.limits())
    limits.push_back({lower, upper, velocity, acceleration, jerk, effort});
  return limits;
}

std::vector<std::string> Robot::links() const {
  const std::vector<Link>& links = state_->workspace.robot->tree.links;
  std::vector<std::string> names(links.size());
  std::ranges::transform(links, names.begin(), &Link::name);
  return names;
}

}  // namespace kinescope::v1
