#include <algorithm>
#include <cmath>

#include "engine/motion/tool_setup.hpp"
#include "engine/motion/workspace_edits.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/tool.hpp"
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

void check_numbers(std::span<const double> numbers, std::string_view name) {
  if (!std::ranges::all_of(numbers, [](double x) { return std::abs(x) <= largest_setting; }))
    refuse("{} must be finite numbers, of at most 1e6.", name);
}

glm::dvec3 triple_of(std::span<const double> numbers, std::string_view name, size_t first = 0) {
  check_numbers(numbers, name);
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

double amount_of(double value, std::string_view name, std::string_view unit) {
  if (!(value >= 0 && value <= largest_setting))
    refuse("{} is {}, and must be from 0 to 1e6 {}.", name, value, unit);
  return value;
}

void place(Workspace& workspace, const RobotOptions& options) {
  Setup& setup = workspace.setup;
  if (!options.group.empty()) workspace.choose_group(find_group(*workspace.robot, options.group));
  if (!options.tool.empty()) setup.tool = find_link(*workspace.robot, options.tool);
  // Even an offset of zero gets its link, so that operations can follow later ones.
  if (const auto& offset = options.tool_offset) {
    workspace.robot = std::make_shared<kinescope::Robot>(with_tool_point(
        *workspace.robot, {tool_of(workspace).link, triple_of(*offset, "The tool's offset"),
                           triple_of(*offset, "The tool's offset", 3)}));
    setup.tool = own_link_count(*workspace.robot);
  }
  if (options.base) {
    setup.base_position = triple_of(*options.base, "The base");
    setup.base_rpy = triple_of(*options.base, "The base", 3);
  }
}

void weigh(Workspace& workspace, const RobotOptions& options) {
  Setup& setup = workspace.setup;
  if (options.payload) setup.payload = amount_of(*options.payload, "The payload", "kg");
  if (options.payload_centre)
    setup.payload_centre = triple_of(*options.payload_centre, "The payload's centre");
  if (options.gravity) setup.gravity = triple_of(*options.gravity, "Gravity");
  for (const auto& [joint, inertia] : options.rotor_inertias) {
    const Tree& tree = workspace.robot->tree;
    const std::optional<int> link = tree.find_joint(joint);
    if (!link || tree.links[*link].joint.velocity_count() != 1)
      refuse("There is no hinge or slider called '{}' to have a rotor.", joint);
    setup.rotor_inertias[*link] = amount_of(inertia, joint + "'s rotor inertia", "kg·m²");
  }
  if (options.inertials.empty()) return;
  std::map<int, kinescope::Inertial> inertials = setup.link_inertials;
  for (const auto& [name, given] : options.inertials) {
    const int link = find_link(*workspace.robot, name);
    check_numbers(given.inertia, name + "'s inertia");
    const auto [xx, xy, xz, yy, yz, zz] = given.inertia;
    inertials[link] = {amount_of(given.mass, name + "'s mass", "kg"),
                       triple_of(given.centre, name + "'s centre"),
                       {xx, xy, xz, xy, yy, yz, xz, yz, zz}};
    setup.link_masses.erase(link);
  }
  set_link_inertials(workspace, std::move(inertials));
}

Workspace set_up(Workspace workspace, const RobotOptions& options) {
  place(workspace, options);
  weigh(workspace, options);
  if (!options.scene.empty())
    workspace.scene = load_scene(options.scene, *workspace.robot, workspace.tree().links[0].origin);
  return workspace;
}

}  // namespace

Robot::Robot(const std::string& source, const RobotOptions& options)
    : state_(with_public_errors([&] {
        const Workspace loaded = load(source, options);
        return std::make_shared<State>(set_up(loaded, options), loaded.robot);
      })) {}

Robot Robot::with(const RobotOptions& changes) const {
  return with_public_errors([&] {
    if (changes.floating || !changes.srdf.empty() || !changes.limits.empty() ||
        !changes.package_paths.empty() || !changes.xacro_arguments.empty())
      refuse("`with` reads no robot's files, and cannot free a base. Load another Robot.");
    Robot changed = *this;
    changed.state_ = std::make_shared<State>(set_up(state_->workspace, changes), state_->loaded);
    return changed;
  });
}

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
