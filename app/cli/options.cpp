#include "app/cli/options.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/cli/command.hpp"
#include "app/cli/given.hpp"
#include "engine/compute/field_inputs.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/tool_setup.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

std::map<int, double> parse_rotor_inertias(const Tree& tree, std::string_view text) {
  std::map<int, double> inertias;
  for (const std::string_view pair : split(text, ",")) {
    const auto [name, word] = name_and_value(pair);
    const std::optional<int> link = tree.find_joint(name);
    const std::optional<double> value = parse_number(word);
    if (!link || tree.links[*link].joint.velocity_count() != 1 || !value || *value < 0 ||
        *value > 1e6) {
      throw Error(
          "--rotor-inertia: '{}' is not NAME=VALUE for a hinge or slider, with a value from 0 to "
          "1e6.",
          pair);
    }
    inertias[*link] = *value;
  }
  return inertias;
}

std::map<int, double> parse_link_masses(const Robot& robot, std::string_view text) {
  std::map<int, double> masses;
  for (const std::string_view pair : split(text, ",")) {
    const auto [name, word] = name_and_value(pair);
    const std::optional<double> mass = parse_number(word);
    if (!mass || *mass < 0 || *mass > 1e6)
      throw Error("--mass: '{}' is not LINK=KG, with a mass from 0 to 1e6.", pair);
    masses[find_link(robot, name)] = *mass;
  }
  return masses;
}

/// Zeros, if the option ends before them.
glm::dvec3 triple_at(const std::vector<double>& numbers, size_t first) {
  return numbers.size() > first ? glm::make_vec3(&numbers[first]) : glm::dvec3(0);
}

void check_one_or_two_triples(const std::vector<double>& numbers, std::string_view usage) {
  if (numbers.size() % 3 != 0 || numbers.size() > 6) throw Error("{}", usage);
}

void apply_tool(const Options& options, Workspace& workspace) {
  if (!options.frame.empty()) workspace.setup.tool = find_link(*workspace.robot, options.frame);
  const std::vector<double>& offset = options.tool_offset;
  check_one_or_two_triples(offset, "--tool-offset takes X,Y,Z or X,Y,Z,ROLL,PITCH,YAW.");
  if (!offset.empty())
    set_tool(workspace, {tool_of(workspace).link, triple_at(offset, 0), triple_at(offset, 3)});
}

void apply_loads(const Options& options, Setup& setup) {
  if (const std::vector<double>& payload = options.payload; !payload.empty()) {
    if ((payload.size() != 1 && payload.size() != 4) || payload[0] < 0)
      throw Error("--payload takes KG or KG,X,Y,Z, with a mass of 0 or more.");
    setup.payload = payload[0];
    if (payload.size() > 1) setup.payload_centre = triple_at(payload, 1);
  }
  const std::vector<double>& wrench = options.wrench;
  check_one_or_two_triples(wrench, "--wrench takes FX,FY,FZ or FX,FY,FZ,TX,TY,TZ.");
  if (!wrench.empty()) setup.wrench = {triple_at(wrench, 0), triple_at(wrench, 3)};
}

void apply_setup(const Options& options, const Robot& robot, Setup& setup) {
  apply_loads(options, setup);
  for (const auto& [link, inertia] : parse_rotor_inertias(robot.tree, options.rotor_inertia))
    setup.rotor_inertias[link] = inertia;
  for (const auto& [link, mass] : parse_link_masses(robot, options.link_mass))
    setup.link_masses[link] = mass;
  if (const auto& g = options.gravity; !g.empty()) setup.gravity = {g[0], g[1], g[2]};
  const auto& base = options.base;
  check_one_or_two_triples(base, "--base takes X,Y,Z or X,Y,Z,ROLL,PITCH,YAW.");
  if (base.size() >= 3) setup.base_position = triple_at(base, 0);
  if (base.size() == 6) setup.base_rpy = triple_at(base, 3);
}

void apply_scene(const Options& options, Workspace& workspace) {
  if (options.scene && planning::is_request_file(*options.scene))
    throw Error("{}: it is a request, not a scene. Give it as --request.", *options.scene);
  if (options.scene)
    workspace.scene =
        load_scene(*options.scene, *workspace.robot, workspace.tree().links[0].origin);
  if (options.sphere_count) workspace.sphere_count = options.sphere_count;
  Field& field = workspace.field;
  if (const auto& goal = options.field_goal; !goal.empty())
    field.goal = {goal[0], goal[1], goal[2]};
  for (const FieldGain& gain : field_gains)
    take_if_given(options, formatted("--{}", gain.name), options.field.*gain.member,
                  field.*gain.member);
}

void apply_move(const Options& options, Workspace& workspace) {
  const Robot& robot = *workspace.robot;
  Move& move = workspace.move;
  take_if_given(options, "--method", options.move.method, move.method);
  take_if_given(options, "--speed", options.move.speed, move.speed);
  if (options.move.duration) move.duration = options.move.duration;
  if (options.move.samples) move.samples = options.move.samples;

  const bool is_saved = is_workspace_file(options.robot);
  if (options.from)
    move.start = parse_pose("--from", *options.from, workspace, is_saved ? move.start : robot.home);
  if (options.from && !is_saved) move.goal = move.start;
  add_waypoints(options, workspace);
  if (options.to) {
    const auto& before = move.waypoints.empty() ? move.start : move.waypoints.back().q;
    move.goal = parse_pose("--to", *options.to, workspace, is_saved ? move.goal : before);
  }
  // A log would be used in place of the move that these options are about.
  if (std::ranges::any_of(options.given, [](const auto& option) {
        return option.second == "Motion" && option.first != "--group";
      })) {
    workspace.log.reset();
  }
}

void apply_simulation(const Options& options, SimulationSetup& setup) {
  const SimulationSetup& given = options.simulation;
  setup.drive = options.drive.value_or(setup.drive);
  if (options.time_step) setup.step = options.time_step;
  take_if_given(options, "--integrator", given.integrator, setup.integrator);
  take_if_given(options, "--stiffness", given.stiffness, setup.stiffness);
  take_if_given(options, "--damping", given.damping, setup.damping);
  take_if_given(options, "--no-limits", given.has_limits, setup.has_limits);
  take_if_given(options, "--no-saturation", given.saturates, setup.saturates);
  take_if_given(options, "--no-losses", given.has_losses, setup.has_losses);
  take_if_given(options, "--no-ground", given.has_ground, setup.has_ground);
  take_if_given(options, "--count", given.count, setup.count);
  take_if_given(options, "--spread-start", given.spreads.start, setup.spreads.start);
  take_if_given(options, "--spread-payload", given.spreads.payload, setup.spreads.payload);
  take_if_given(options, "--spread-gain", given.spreads.gain, setup.spreads.gain);
}

PoseGoal pose_goal_of(const std::vector<double>& pose, int tool) {
  if (pose.size() != 3 && pose.size() != 6 && pose.size() != 7)
    throw Error(
        "--to-pose takes X,Y,Z, and then ROLL,PITCH,YAW or a quaternion's X,Y,Z,W if wanted.");
  PoseGoal goal{.link = tool,
                .target = {.translation = {pose[0], pose[1], pose[2]}},
                .position_only = pose.size() == 3};
  if (pose.size() == 6) goal.target.rotation = rotation_from_rpy({pose[3], pose[4], pose[5]});
  if (pose.size() == 7) {
    const glm::dquat turn(pose[6], pose[3], pose[4], pose[5]);
    if (glm::length(turn) < 1e-9)
      throw Error("--to-pose: its quaternion is zero. No rotation is 0,0,0,1.");
    goal.target.rotation = glm::mat3_cast(glm::normalize(turn));
  }
  return goal;
}

void check_output_spares(const Options& options, const std::filesystem::path& input) {
  if (std::error_code absent; std::filesystem::equivalent(input, options.output, absent))
    throw Error("{}: the output would replace the input. Give another name.",
                options.output.string());
}

WorkspaceFile load(const Options& options, bool with_visuals) {
  LoadOptions load = options.load;
  load.visuals = with_visuals;
  load.settles_home = options.operation.empty() || find_kernel(options.operation).needs_world;
  if (!options.demo.empty()) return {find_demo(options.demo).make()};
  if (options.robot.empty()) return {demo_workspace(load)};
  if (is_workspace_file(options.robot)) return read_workspace(options.robot, load);
  return {Workspace(load_robot(options.robot, load))};
}

}  // namespace

bool Options::gives_any(std::string_view heading) const {
  return std::ranges::count(given | std::views::values, heading) > 0;
}

bool Options::edits_workspace() const {
  return gives_any("Robot") || gives_any("Motion") || gives_any("Simulation") ||
         gives_any("Planning");
}

WorkspaceFile workspace_file_from(const Options& options, bool with_visuals) {
  WorkspaceFile file = load(options, with_visuals);
  Workspace& workspace = file.workspace;
  check_output_spares_input(options);
  check_output_spares(options, workspace.robot->limits_file);
  if (workspace.log) check_output_spares(options, workspace.log->path);
  for (const SceneObject& object : workspace.scene.objects)
    check_output_spares(options, object.source);
  // The group chooses a tool, the scene needs the base, and a grasp needs the tool and the scene.
  if (!options.group.empty()) workspace.choose_group(find_group(*workspace.robot, options.group));
  apply_tool(options, workspace);
  apply_setup(options, *workspace.robot, workspace.setup);
  apply_scene(options, workspace);
  apply_move(options, workspace);
  apply_simulation(options, workspace.simulation);
  file.view.shows_simulation |= options.gives_any("Simulation");
  file.is_unsaved |= !file.path.empty() && options.edits_workspace();
  return file;
}

Workspace workspace_from(const Options& options, bool with_visuals) {
  return workspace_file_from(options, with_visuals).workspace;
}

std::vector<double> parse_pose(std::string_view option, const std::string& text,
                               const Workspace& workspace, const std::vector<double>& rest) {
  try {
    return parse_configuration(*workspace.robot, workspace.move.group, text, rest);
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

void check_output_spares_input(const Options& options) {
  check_output_spares(options, options.input);
  check_output_spares(options, options.scene.value_or(""));
  check_output_spares(options, options.planning.request);
}

std::vector<std::string> apply_planning(const Options& options,
                                        const std::filesystem::path& request,
                                        Workspace& workspace) {
  if (const std::filesystem::path& named = options.planning.request;
      is_directory(named) || is_scene_file(named)) {
    throw Error("{}: it is not a request. Give it as {}.", named.string(),
                is_directory(named) ? "--problems" : "--scene");
  }
  std::vector<std::string> notes;
  if (!request.empty()) {
    notes = planning::apply_request(request, workspace,
                                    options.group.empty() ? std::nullopt : workspace.move.group);
    apply_tool(options, workspace);
    take_if_given(options, "--speed", options.move.speed, workspace.move.speed);
  }
  const PlanningSetup& given = options.planning.setup;
  PlanningSetup& setup = workspace.planning;
  if (options.to) setup.pose_goal.reset();
  if (!options.planning.pose.empty())
    setup.pose_goal = pose_goal_of(options.planning.pose, workspace.setup.tool);
  if (!options.planning.planners.empty()) setup.planner = options.planning.planners[0];
  take_if_given(options, "--seed", options.seed, setup.seed);
  take_if_given(options, "--time-limit", given.time_limit, setup.time_limit);
  take_if_given(options, "--no-shortcuts", given.shortens, setup.shortens);
  take_if_given(options, "--resolution", given.resolution, setup.resolution);
  take_if_given(options, "--milestones", given.milestones, setup.milestones);
  take_if_given(options, "--guesses", given.guesses, setup.guesses);
  take_if_given(options, "--rollouts", given.rollouts, setup.rollouts);
  take_if_given(options, "--horizon", given.horizon, setup.horizon);
  return notes;
}

WorkbenchOptions workbench_options(const Options& options) {
  return {.compute = options.compute,
          .package_paths = options.load.package_paths,
          .seed = options.seed};
}

}  // namespace kinescope::cli
