#include "engine/control/control_problem.hpp"

#include <random>

#include "engine/motion/ground_rules.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/motion/tool_setup.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

void check_range(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw Error("Optimal control's {} is {:g}, and must be from {:g} to {:g}.", name, value, least,
                most);
}

void check_settings(const Workspace& workspace) {
  workspace.robot->require_joints();
  workspace.robot->require_masses("optimal control");
  const ControlSetup& setup = workspace.control;
  if (setup.duration)
    check_range("duration", *setup.duration, least_control_duration, most_control_duration);
  if (setup.steps) check_range("number of steps", *setup.steps, 3, most_control_steps);
  check_range("number of guesses", setup.guesses, 1, most_guesses);
  check_range("number of iterations", setup.most_iterations, 1, most_control_iterations);
  for (const WeightKind& kind : weight_kinds())
    check_range(formatted("{} weight", kind.name), setup.weights.*kind.member, 0,
                most_control_weight);
}

control::Fence rate_fence(double limit) { return {-limit, limit}; }

/// It costs least halfway through the move, unless that is nearly at a limit.
control::Fence position_fence(const Limits& limits, double start, double goal) {
  const double margin = 0.02 * std::min(limits.upper - limits.lower, 4.0);
  return {limits.lower, limits.upper,
          std::clamp((start + goal) / 2, limits.lower + margin, limits.upper - margin)};
}

/// A floating base has no motor, so it is free only in the group and with no weight to bear.
bool holds_base(const Workspace& workspace, int link) {
  const Tree& tree = workspace.robot->tree;
  if (std::ranges::count(workspace.moving_joints(), link) == 0) return true;
  if (workspace.setup.gravity == decltype(Setup::gravity){}) return false;
  for (const auto& [i, name, is_length] : position_coordinates(tree, std::array{link})) {
    if (std::abs(workspace.move.goal[i] - workspace.move.start[i]) > position_tolerance) {
      throw Error(
          "The goal moves {}, but the base has no motor, and no ground to push on. Leave the base "
          "where it starts, or take gravity away.",
          name);
    }
  }
  return true;
}

std::vector<int> held_joints(const Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const std::vector<int> moving = workspace.moving_joints();
  std::vector<int> held = tree.independent_joints();
  std::erase_if(held, [&](int link) {
    const Joint& joint = tree.links[link].joint;
    if (joint.type == JointType::floating) return !holds_base(workspace, link);
    const Limits& own = limits[joint.v_index];
    return own.effort <= no_motor ||
           (std::ranges::count(moving, link) > 0 && own.lower < own.upper);
  });
  return held;
}

void check_rest(const Workspace& workspace, MotionKernels& kernels, const char* pose_name,
                const std::vector<double>& q) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const std::vector<double> rest(tree.velocity_count);
  const std::vector<double> loads = kernels.torques(q, rest, rest);
  for (const auto& [k, name, is_length] : velocity_coordinates(tree, tree.independent_joints())) {
    const double most = limits[k].effort;
    if (most <= no_motor || std::abs(loads[k]) <= most) continue;
    throw Error(
        "{} cannot hold the {}: that takes {:.4g} {}, and its limit is {:g}. {} the {}, or "
        "raise that torque limit.",
        name, pose_name, std::abs(loads[k]), unit_of(Quantity::torque, is_length), most,
        workspace.setup.payload > 0 ? "Lighten the payload, move" : "Move", pose_name);
  }
}

/// A joint with no motor has only the limits that are given.
std::vector<Limits> limits_in_force(const Workspace& workspace, std::span<const int> held,
                                    std::vector<Limits> limits) {
  const std::vector<Limits> given = workspace.limits();
  for (const int link : workspace.robot->tree.independent_joints()) {
    const Joint& joint = workspace.robot->tree.links[link].joint;
    for (int k = joint.v_index; k < joint.v_index + joint.velocity_count(); ++k) {
      const double effort = joint.type != JointType::floating    ? given[k].effort
                            : std::ranges::count(held, link) > 0 ? unlimited
                                                                 : no_motor;
      if (effort <= no_motor) limits[k] = given[k];
      limits[k].effort = std::max(effort, no_motor);
    }
    if (joint.velocity_count() != 1) continue;
    Limits& own = limits[joint.v_index];
    own.lower = std::min(own.lower, workspace.move.start[joint.q_index]);
    own.upper = std::max(own.upper, workspace.move.start[joint.q_index]);
    const double goal = workspace.move.goal[joint.q_index];
    if (goal < own.lower - position_tolerance || goal > own.upper + position_tolerance)
      throw Error("{} Move the goal.", out_of_range(joint, goal, given[joint.v_index]).text);
  }
  return limits;
}

std::vector<control::Freedom> freedoms_of(const Workspace& workspace, std::span<const int> held,
                                          double step, std::span<const double> guessed_torques) {
  const Tree& tree = workspace.robot->tree;
  const ControlWeights& weights = workspace.control.weights;
  const std::vector<Limits> all_limits = workspace.limits();
  std::vector<control::Freedom> freedoms;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    for (int k = joint.v_index; k < joint.v_index + joint.velocity_count(); ++k) {
      const Limits& limits = all_limits[k];
      const bool has_motor = limits.effort > no_motor;
      double usual = 1;
      for (size_t i = k; i < guessed_torques.size(); i += tree.velocity_count)
        usual = std::max(usual, std::abs(guessed_torques[i]));
      if (has_motor && limits.effort < unlimited) usual = limits.effort;
      // With no weight at all, a torque that changes nothing would have no best value.
      const double effort =
          std::max(has_motor && joint.type == JointType::floating ? 0 : weights.effort, 1e-9) /
          (usual * usual);
      control::Freedom& freedom = freedoms.emplace_back(
          control::Freedom{.position = {step * weights.position, weights.final_position},
                           .velocity = {step * weights.velocity, weights.final_velocity},
                           .effort = step * effort,
                           .most_effort = has_motor ? std::min(limits.effort, 1e12) : 0,
                           .usual_effort = usual,
                           .velocity_fence = rate_fence(limits.velocity),
                           .acceleration_fence = rate_fence(limits.acceleration)});
      if (std::ranges::count(held, link) > 0) {
        constexpr double holding = 1e9;
        freedom.position = {holding, holding};
      } else if (joint.velocity_count() == 1 && limits.lower < limits.upper) {
        freedom.position_fence = position_fence(limits, workspace.move.start[joint.q_index],
                                                workspace.move.goal[joint.q_index]);
      }
    }
  }
  return freedoms;
}

}  // namespace

std::span<const WeightKind> weight_kinds() {
  using W = ControlWeights;
  static constexpr std::array<WeightKind, 8> all{{
      {"position", "Position", "On the joints' distances from the goal", &W::position},
      {"velocity", "Velocity", "On the joints' speeds", &W::velocity},
      {"effort", "Effort", "On each torque, as a share of its limit", &W::effort},
      {"tool", "Tool", "On the tool's distance from where the goal puts it", &W::tool},
      {"limits", "Limits", "On nearing a limit", &W::limits},
      {"final-position", "End pose", "On missing the goal at the end", &W::final_position},
      {"final-velocity", "End speed", "On still moving at the end", &W::final_velocity},
      {"final-tool", "End tool", "On the tool's missing its place at the end", &W::final_tool},
  }};
  return all;
}

ControlProblem::ControlProblem(const Workspace& given) : workspace(given) {
  check_settings(given);
  refuse_wrench(given, "Optimal control");
  workspace.log.reset();
  const Move& move = given.move;
  workspace.move = {move.start, move.goal, {}, {}, {}, {}, {}, move.speed, move.group};
  ControlSetup& setup = workspace.control;
  Workspace driven = workspace;
  std::erase_if(driven.setup.limits, [](const auto& limit) {
    return limit_kinds[limit.first.second].name == "effort" && limit.second <= no_motor;
  });
  if (!setup.steps) setup.steps = ControlSetup::usual_steps;
  if (!setup.duration) {
    const double needed = MoveTimer(driven, {}).time(driven).shortest_duration;
    setup.duration = std::clamp(std::ceil(10 * needed) / 10, ControlSetup::usual_duration,
                                most_control_duration);
  }
  check_range("speed", move.speed, 1e-6, 1);

  kernels = std::make_shared<MotionKernels>(workspace, KernelConfig{.batch = 1024});
  GroundRules rules(driven, *kernels);
  workspace.move.start = rules.poses.front().q;
  workspace.move.goal = rules.poses.back().q;
  held_ = held_joints(workspace);
  const std::vector<Limits> limits = limits_in_force(workspace, held_, rules.limits);
  for (int k = 0; k < std::ssize(limits); ++k) {
    for (int kind = 0; kind < std::ssize(limit_kinds); ++kind)
      workspace.setup.limits[{k, kind}] = limits[k].*limit_kinds[kind].member;
  }

  check_rest(workspace, *kernels, "start", workspace.move.start);
  if (!aims_tool()) check_rest(workspace, *kernels, "goal", workspace.move.goal);

  const double step = *setup.duration / *setup.steps;
  task = {.tree = workspace.tree(),
          .steps = *setup.steps - 2,
          .step = step,
          .goal = workspace.move.goal,
          .tool = workspace.setup.tool,
          .tool_weight = {step * setup.weights.tool, setup.weights.final_tool},
          .fence_weight = step * setup.weights.limits,
          .second_order = setup.second_order};
  task.freedoms = freedoms_of(workspace, held_, step, guess(0, 0).tau);

  notes = std::move(rules.notes);
  for (const int link : task.tree.independent_joints()) {
    if (task.tree.links[link].joint.type != JointType::floating) continue;
    if (std::ranges::count(held_, link) > 0) continue;
    std::ranges::replace(notes, std::string(suspension_note),
                         "The base has no motor, and floats freely.");
  }
  if (!move.waypoints.empty())
    notes.emplace_back("Only the start and the goal count, and no waypoint.");
  if (std::ranges::any_of(task.tree.links, [](const Link& link) {
        return link.joint.damping > 0 || link.joint.friction > 0;
      })) {
    notes.emplace_back("The torques leave out the joints' damping and friction.");
  }
}

control::Knots ControlProblem::guess(size_t index, unsigned seed) const {
  const Tree& tree = task.tree;
  const std::vector<Limits> limits = workspace.limits();
  const Path line = Path::through(tree, limits, {workspace.move.start, workspace.move.goal});
  std::seed_seq seeds{seed, static_cast<unsigned>(index)};
  std::mt19937 random(seeds);
  const size_t detours = index == 0 ? 0 : 1 + index % 3;
  Path::Points poses{workspace.move.start};
  for (size_t i = 1; i <= detours; ++i) {
    std::vector<double> q = line.position_at(i / (detours + 1.0));
    for (const int link : workspace.moving_joints()) {
      const Joint& joint = tree.links[link].joint;
      const Limits& own = limits[joint.v_index];
      const double spread = std::min(own.upper - own.lower, 8.0) / 8;
      if (joint.velocity_count() == 1)
        q[joint.q_index] += spread * std::normal_distribution()(random);
    }
    poses.push_back(clamped(tree, limits, std::move(q)));
  }
  poses.push_back(workspace.move.goal);

  const Path path = Path::through(tree, limits, std::move(poses));
  const double duration = task.steps * task.step;
  return knots_from([&](size_t knot, const StateRows& state) {
    const auto [s, rate, change] = progress_at(TimeScaling::quintic, 1.0 * knot / task.steps);
    path.state_at({s, rate / duration, change / (duration * duration)}, state);
  });
}

control::Knots ControlProblem::knots_on(const Log& curve) const {
  return knots_from([&](size_t knot, const StateRows& state) {
    interpolate(task.tree, curve, knot == 0 ? 0 : (knot + 1) * task.step, state);
  });
}

control::Knots ControlProblem::knots_from(
    const std::function<void(size_t, const StateRows&)>& put) const {
  const Tree& tree = task.tree;
  const size_t count = task.steps + 1;
  const std::vector<double> rest(count * tree.velocity_count);
  control::Knots knots{std::vector<double>(count * tree.position_count), rest, rest};
  const StateRows states{knots.q, knots.v, knots.a, count};
  for (size_t i = 0; i < count; ++i) put(i, states.row(i));
  knots.tau = kernels->torques(knots.q, knots.v, knots.a);
  return knots;
}

Log ControlProblem::curve_of(const control::Knots& knots) const {
  const Tree& tree = task.tree;
  const size_t positions = tree.position_count, n = tree.velocity_count;
  const dynamics::Model model = dynamics::constant_model(tree);
  const double dt = task.step;
  Log log{.joints = tree.independent_joints(),
          .time = even_times(0, *workspace.control.duration, task.steps + 3),
          .q = workspace.move.start,
          .v = std::vector<double>(n),
          .a = std::vector<double>(n),
          .notes = {"This is the result of optimal control."}};
  for (size_t knot = 0; knot <= task.steps; ++knot) {
    dynamics::Vector bend;
    for (size_t i = knot * n; i < (knot + 1) * n; ++i) {
      const double a = knot < task.steps ? knots.a[i] : -knots.v[i] / dt;
      log.a.push_back(a);
      log.v.push_back(knots.v[i] + a * dt / 2);
      bend.emplace_back(a * dt * dt / 6);
    }
    const auto q = std::span(knots.q).subspan(knot * positions, positions);
    std::ranges::copy(constants_of(displaced(model, {q.begin(), q.end()}, bend)),
                      std::back_inserter(log.q));
  }
  log.q.insert(log.q.end(), knots.q.end() - positions, knots.q.end());
  log.v.resize(log.v.size() + n);
  log.a.resize(log.v.size());

  // The optimiser only holds these with a stiff spring.
  for (const Coordinate& held : position_coordinates(tree, held_)) {
    for (size_t i = held.index; i < log.q.size(); i += positions) log.q[i] = log.q[held.index];
  }
  for (const Coordinate& held : velocity_coordinates(tree, held_)) {
    for (size_t i = held.index; i < log.v.size(); i += n) log.v[i] = log.a[i] = 0;
  }
  log.effort = kernels->torques(log.q, log.v, log.a);
  for (size_t i = 0; i < log.effort.size(); ++i) {
    if (task.freedoms[i % n].most_effort == 0) log.effort[i] = 0;
  }
  return log;
}

bool ControlProblem::aims_tool() const {
  const ControlWeights& weights = workspace.control.weights;
  return weights.final_position == 0 && weights.final_tool > 0;
}

}  // namespace kinescope
