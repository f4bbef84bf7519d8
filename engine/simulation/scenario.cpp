#include "engine/simulation/scenario.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/text.hpp"
#include "engine/robot/summary.hpp"
#include "engine/simulation/build.hpp"
#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// Of the default gains, in rad/s.
constexpr double bandwidth = 40;
/// How far a robot's weight presses its soles into the ground, in metres.
constexpr double sinking = 0.001;

/// Whether each coordinate lies between the base and a sole.
std::vector<bool> find_legs(const Tree& tree, const Footing& footing) {
  std::vector<bool> bears(tree.velocity_count);
  for (const int sole : footing.sole_links) {
    for (int link = sole; link >= 0; link = tree.links[link].parent) {
      const Joint& joint = tree.links[link].joint;
      std::fill_n(bears.begin() + joint.v_index, joint.velocity_count(), true);
    }
  }
  return bears;
}

void choose_gains(const Build& build, const std::vector<bool>& legs, const SimulationSetup& setup,
                  RolloutControls& controls) {
  // Below its weight times its height, a leg's stiffness could not keep the robot from toppling.
  const double standing = 6 * build.mass * standard_gravity * build.height;
  for (size_t k = 0; k < legs.size(); ++k) {
    double stiffness = bandwidth * bandwidth;
    if (setup.drive == Drive::pd)
      stiffness = std::max(stiffness * build.locked_inertia[k], legs[k] ? standing : 0);
    controls.stiffness.push_back(setup.stiffness * stiffness);
    controls.damping.push_back(setup.damping * stiffness * 2 / bandwidth);
  }
}

std::vector<std::string> too_weak(const Scenario& scenario) {
  const auto& [workspace, motion, tree, form, controls, start, notes] = scenario;
  if (form.drive == Drive::passive || form.drive == Drive::torques || form.bounds.empty())
    return {};
  const dynamics::Vector zeros(tree.velocity_count);
  const dynamics::Vector tau =
      inverse_dynamics(dynamics::constant_model(tree), {start.begin(), start.end()}, zeros, zeros);
  std::vector<std::string> names;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (std::abs(tau[joint.v_index].constant()) > form.bounds[joint.v_index].effort)
      names.push_back(joint.name);
  }
  return names;
}

/// Returns how far it raised the floating joints.
double lift_clear(const Tree& tree, const Footing& footing, std::vector<double>& q) {
  const double lift = std::max(-clearance(tree, footing, q), 0.0);
  const std::vector<double> poses = link_poses_at(tree, tree.neutral_configuration());
  for (size_t link = 0; link < tree.links.size(); ++link) {
    const Joint& joint = tree.links[link].joint;
    const glm::dvec3 up =
        glm::dvec3(0, 0, 1) * placement_in(poses, link).rotation;  // In the joint's axes.
    for (int k = 0; joint.type == JointType::floating && k < 3; ++k)
      q[joint.q_index + k] += lift * up[k];
  }
  return lift;
}

}  // namespace

Scenario::Scenario(const Workspace& of, TimedMove timed, const Footing& footing)
    : workspace(of), motion(std::move(timed)), tree(of.tree()), start(motion.start) {
  const Robot& robot = *of.robot;
  const SimulationSetup& setup = of.simulation;
  robot.require_joints();
  if (tree.velocity_count > most_freedoms) {
    throw Error("Robots of up to {} degrees of freedom can be simulated, and {} has {}.",
                most_freedoms, robot.name, tree.velocity_count);
  }
  if (!robot.has_inertia)
    throw Error("{} cannot be simulated with no masses. Give its links <inertial> elements.",
                robot.name);
  if (const std::vector<int> empty = give_empty_joints_rotors(tree); !empty.empty()) {
    notes.push_back(formatted(
        "These joints move no mass, so each is given a rotor inertia of {:g}, which moves no "
        "other: {}.",
        stand_in_rotor, join(empty, [&](int link) { return tree.links[link].joint.name; })));
  }
  dynamics::check_masses(tree);

  form = {.drive = setup.drive,
          .integrator = setup.integrator,
          .scaling = scaling_of(of.move.method),
          .has_losses = setup.has_losses,
          .has_tool_wrench = of.setup.wrench.acts(),
          .is_ensemble = true};
  const bool follows = setup.drive == Drive::pd || setup.drive == Drive::computed_torque;
  if (follows && (of.log || !of.move.is_line())) form.scaling.reset();
  double strongest = 0;
  for (const Limits& limits : of.limits()) {
    if (setup.has_limits)
      form.bounds.push_back(
          {limits.lower, limits.upper, setup.saturates ? limits.effort : unlimited});
    if (limits.effort < unlimited) strongest = std::max(strongest, limits.effort);
  }
  if (setup.has_ground) {
    form.contacts = footing.points;
    if (const double lift = lift_clear(tree, footing, start); lift > 0) {
      notes.push_back(
          formatted("The robot starts {:.3g} m higher, to be clear of the ground.", lift));
    }
  }

  if (const std::vector<std::string> weak = too_weak(*this); !weak.empty()) {
    notes.push_back(
        formatted("These motors' limits cannot hold the start against gravity: {}.", join(weak)));
  }

  const Build build(of);
  const double stickiest = std::ranges::max(tree.links, {}, [](const Link& link) {
                             return link.joint.friction;
                           }).joint.friction;
  const double weight = build.mass * standard_gravity;
  const double step = setup.step.value_or(build.step);
  controls = {
      .step = step,
      .start = motion.start,
      .goal = motion.goal,
      .duration = motion.duration(),
      .free_inertia = build.free_inertia,
      // The strongest load creeps into a stop at 0.01 rad/s, and the heaviest link stops in a step.
      .stop_damping = (strongest + 10 * weight * build.size) / 0.01 +
                      100 * std::ranges::max(build.free_inertia) / step,
      .contact_stiffness = weight / sinking / std::max<size_t>(footing.sole_links.size(), 1),
      // A pull must outdo both the robot's weight and its joints' friction.
      .pull_stiffness =
          100 * build.mass + (setup.has_losses ? 50 * stickiest / (build.size * build.size) : 0),
      .tool_wrench = of.setup.wrench,
      .payload_centre = of.setup.payload_centre};
  choose_gains(build, find_legs(tree, footing), setup, controls);
}

}  // namespace kinescope
