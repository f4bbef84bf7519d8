#include "engine/motion/ground_rules.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "engine/motion/course.hpp"
#include "engine/motion/violation.hpp"

namespace kinescope {
namespace {

void hold_other_joints(const Workspace& workspace, GroundRules& rules) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<double>& start = workspace.move.start;
  const std::vector<double> legal = clamped(tree, rules.limits, start);
  std::vector<int> held;
  std::ranges::set_difference(tree.independent_joints(), workspace.moving_joints(),
                              std::back_inserter(held));
  std::vector<std::string> unmoved;
  for (const auto& [i, name, is_length] : position_coordinates(tree, held)) {
    double travel = 0;
    for (Waypoint& pose : rules.poses)
      travel = std::max(travel, std::abs(std::exchange(pose.q[i], legal[i]) - start[i]));
    if (travel > position_tolerance) unmoved.push_back(name);
    if (std::abs(legal[i] - start[i]) > position_tolerance) {
      rules.notes.push_back(
          formatted("{} is outside the group, and is held at its limit of {:g}, not at {:g}.", name,
                    legal[i], start[i]));
    }
  }
  if (!unmoved.empty()) rules.notes.push_back(outside_group_note(unmoved));
}

void note_illegal_starts(const Workspace& workspace, GroundRules& rules) {
  for (const int link : workspace.moving_joints()) {
    const Joint& joint = workspace.robot->tree.links[link].joint;
    const Limits& limits = rules.limits[joint.v_index];
    const double start = rules.poses[0].q[joint.q_index];
    if (std::abs(start - std::clamp(start, limits.lower, limits.upper)) > position_tolerance) {
      rules.notes.push_back(formatted(
          "{} starts at {:g}, outside its limits of {}, and may move if it gets no worse.",
          joint.name, start, range_text(joint, limits)));
    }
  }
}

/// The torques that hold a pose with no payload and no wrench.
std::vector<double> unladen_torques(Workspace workspace, std::span<const double> q) {
  workspace.setup.payload = 0;
  workspace.setup.wrench = {};
  const std::vector<double> rest(workspace.robot->tree.velocity_count);
  return MotionKernels(workspace, {.device = Device::cpu, .threads = 1}).torques(q, rest, rest);
}

void excuse_overloaded_starts(const Workspace& workspace, MotionKernels& kernels,
                              GroundRules& rules) {
  constexpr double allowance = 0.01;  // Setting off takes a little torque before it relieves any.
  const Tree& tree = workspace.robot->tree;
  const std::vector<double> rest(tree.velocity_count);
  const std::vector<double> at_start = kernels.torques(rules.poses.front().q, rest, rest);
  const std::vector<double> at_goal = kernels.torques(rules.poses.back().q, rest, rest);
  const auto is_held = [](double load, const Limits& own) { return std::abs(load) < own.effort; };
  if (std::ranges::equal(at_start, rules.limits, is_held)) return;
  // A wrench is no excuse, as the user asks for it. Nor is a payload that the move never relieves.
  std::vector<double> pushed = rest;
  kernels.add_wrench(rules.poses.front().q, pushed);
  const bool is_laden = workspace.setup.payload > 0 || kernels.has_wrench();
  const std::vector<double> unladen =
      is_laden ? unladen_torques(workspace, rules.poses.front().q) : at_start;
  std::vector<int> movers = workspace.moving_joints();
  std::erase_if(movers, [&](int link) {
    const int i = tree.links[link].joint.q_index;
    return std::ranges::all_of(
        rules.poses, [&](const Waypoint& pose) { return pose.q[i] == rules.poses[0].q[i]; });
  });
  const auto moving = velocity_coordinates(tree, movers);
  for (const auto& [k, name, is_length] : velocity_coordinates(tree, tree.independent_joints())) {
    double& limit = rules.limits[k].effort;
    const bool is_relieved = std::abs(at_goal[k]) < limit;
    const double excused = is_relieved ? at_start[k] - pushed[k] : unladen[k];
    const double load = std::min(std::abs(at_start[k]), std::abs(excused));
    const bool moves = std::ranges::count(moving, k, &Coordinate::index) > 0;
    if (load < limit || (moves && !is_relieved)) continue;
    rules.notes.push_back(formatted("{} starts with a load of {:.4g} {}, over its limit of {:g}.",
                                    name, load, unit_of(Quantity::torque, is_length), limit));
    limit = load * (1 + allowance);
  }
}

std::string triple_text(const glm::dvec3& values) {
  return formatted("({:g}, {:g}, {:g})", values.x, values.y, values.z);
}

}  // namespace

std::string outside_group_note(const std::vector<std::string>& unmoved) {
  return formatted("These are outside the group, and do not go to their goals: {}.", join(unmoved));
}

Limits with_defaults(Limits limits, bool is_length) {
  // Each is under what MoveIt allows any joint of the Panda.
  if (limits.velocity == unlimited) limits.velocity = is_length ? 0.25 : 1;
  if (limits.acceleration == unlimited) limits.acceleration = is_length ? 0.5 : 1.5;
  if (limits.jerk == unlimited) limits.jerk = is_length ? 5 : 15;
  return limits;
}

std::vector<std::string> torque_notes(const Workspace& workspace) {
  const Robot& robot = *workspace.robot;
  std::vector<std::string> notes;
  const Setup& setup = workspace.setup;
  const std::string& tool = robot.tree.links[setup.tool].name;
  if (setup.payload > 0) {
    const bool is_centred = setup.payload_centre == glm::dvec3(0);
    notes.push_back(formatted("The payload of {:g} kg is at {}{}.", setup.payload,
                              is_centred ? "" : triple_text(setup.payload_centre) + " m in ",
                              tool));
  }
  const auto note_wrench = [&](const char* kind, const glm::dvec3& part, const char* unit) {
    if (part == glm::dvec3(0)) return;
    notes.push_back(formatted("A {} of {} {}, in world axes, acts on {}.", kind, triple_text(part),
                              unit, tool));
  };
  note_wrench("force", setup.wrench.force, "N");
  note_wrench("moment", setup.wrench.moment, "N·m");
  if (!robot.has_inertia) {
    notes.emplace_back("Torques are unknown and unchecked: the model has no inertias.");
  } else if (robot.tree.floats()) {
    notes.emplace_back(suspension_note);
  }
  return notes;
}

GroundRules::GroundRules(const Workspace& workspace, MotionKernels& kernels)
    : poses(poses_of(workspace.move)), limits(workspace.limits()) {
  const Robot& robot = *workspace.robot;
  for (const auto& [k, name, is_length] :
       velocity_coordinates(robot.tree, robot.tree.independent_joints())) {
    limits[k] = with_defaults(limits[k], is_length);
    for (double* rate : {&limits[k].velocity, &limits[k].acceleration, &limits[k].jerk})
      *rate *= workspace.move.speed;
    if (!robot.has_inertia) limits[k].effort = unlimited;
  }
  hold_other_joints(workspace, *this);
  excuse_overloaded_starts(workspace, kernels, *this);
  note_illegal_starts(workspace, *this);
  std::ranges::move(torque_notes(workspace), std::back_inserter(notes));
}

}  // namespace kinescope
