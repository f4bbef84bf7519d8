#include "engine/planning/posing.hpp"

#include <glm/gtc/constants.hpp>

#include "engine/collision/world_of.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/ground_rules.hpp"
#include "engine/motion/path_check.hpp"
#include "engine/planning/planning.hpp"
#include "engine/reach/reaching_of.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/reach/random_poses.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::planning {
namespace {

/// What a search keeps clear, and a little more.
constexpr double least_clearance = 1.5e-4;
constexpr size_t most_goals = 8;

void check_settings(const PlanningSetup& setup) {
  if (!(setup.time_limit > 0 && setup.time_limit <= longest_time_limit)) {
    throw Error("A time limit of {:g} s is not possible: it is above 0, and at most {:g} s.",
                setup.time_limit, longest_time_limit);
  }
  if (setup.resolution && !(*setup.resolution >= 1 && *setup.resolution <= 1e4)) {
    throw Error("A resolution of {:g} is not possible: it is from 1 to 10,000 points a radian.",
                *setup.resolution);
  }
}

std::string contact_text(const World& world, const Nearest& nearest) {
  if (!nearest.parts) return "its numbers are too large, or are not numbers";
  const std::string& part = world.parts[(*nearest.parts)[0]].name;
  const std::string& other = world.parts[(*nearest.parts)[1]].name;
  if (nearest.clearance > -5e-5) return formatted("{} touches {}", part, other);
  return formatted("{} is {:.1f} mm deep in {}", part, -1000 * nearest.clearance, other);
}

void fail(Posed& posed, Outcome outcome, std::string why, std::vector<double> shown) {
  posed.failure = {.outcome = outcome, .why = std::move(why), .path = {std::move(shown)}};
}

/// A hinge may swing half a turn past its ends. A gripper and an orientation stay between theirs.
void draw_box(const Workspace& workspace, const std::vector<int>& joints, Quest& quest) {
  quest.lower = quest.upper = quest.start;
  for (const std::vector<double>& goal : quest.goals) {
    for (size_t i = 0; i < goal.size(); ++i) {
      quest.lower[i] = std::min(quest.lower[i], goal[i]);
      quest.upper[i] = std::max(quest.upper[i], goal[i]);
    }
  }
  const std::vector<Limits> limits = workspace.limits();
  const std::vector<int> gripper = gripper_joints(workspace);
  for (const int link : joints) {
    const Joint& joint = quest.tree.links[link].joint;
    const int count = joint.position_count() - (joint.has_quaternion() ? 4 : 0);
    const bool travels =
        !std::equal(&quest.lower[joint.q_index], &quest.lower[joint.q_index] + count,
                    &quest.upper[joint.q_index]);
    if ((joint.has_quaternion() && !travels) || std::ranges::count(gripper, link) > 0) continue;
    for (int k = 0; k < count; ++k) {
      const Limits& own = limits[joint.v_index + k];
      const double swing = joint.type == JointType::prismatic ? 5 : glm::pi<double>();
      const int i = joint.q_index + k;
      quest.lower[i] = std::min(quest.lower[i], std::max(quest.lower[i] - swing, own.lower));
      quest.upper[i] = std::max(quest.upper[i], std::min(quest.upper[i] + swing, own.upper));
    }
  }
}

/// Rows of q that differ from the start only in the joints that carry a link.
std::vector<double> guesses_for(const Posed& posed, int link, size_t rows, unsigned seed) {
  const auto& [workspace, quest, is_recorded, ignores_limits] = posed.query;
  const size_t width = quest.start.size();
  const std::vector<double> random =
      random_configurations(quest.tree, reaching_of(workspace).stops, rows, seed);
  std::vector<double> guesses;
  for (size_t row = 0; row < rows; ++row)
    std::ranges::copy(quest.start, std::back_inserter(guesses));
  for (const int mover : workspace.moving_joints()) {
    const Joint& joint = quest.tree.links[mover].joint;
    if (joint.velocity_count() != 1 || !carries(quest.tree, mover, link)) continue;
    for (size_t i = width + joint.q_index; i < guesses.size(); i += width) guesses[i] = random[i];
  }
  return guesses;
}

/// By whole turns, toward the start.
void unwind(const Workspace& workspace, const Quest& quest, std::vector<double>& q) {
  const std::vector<Limits> limits = workspace.limits();
  const Tree& tree = quest.tree;
  for (const int link : workspace.moving_joints()) {
    const Joint& joint = tree.links[link].joint;
    const auto follows = [&](const Link& other) {
      return other.joint.mimic && other.joint.mimic->leader == link;
    };
    if (!joint.is_hinge() || std::ranges::any_of(tree.links, follows)) continue;
    const double start = quest.start[joint.q_index];
    const double near = start + std::remainder(q[joint.q_index] - start, glm::two_pi<double>());
    if (near >= limits[joint.v_index].lower && near <= limits[joint.v_index].upper)
      q[joint.q_index] = near;
  }
}

}  // namespace

/// Feet may stay on a floor, if the joints between them have nowhere to go.
Nearest Poser::excuse_still_contacts(Posed& posed) {
  auto& [workspace, quest, is_recorded, ignores_limits] = posed.query;
  const Tree& tree = quest.tree;
  const std::optional<PoseGoal>& pose_goal = workspace.planning.pose_goal;
  const auto must_move = [&](int link) {
    const Joint& joint = tree.links[link].joint;
    const int own = joint.mimic ? joint.mimic->leader : link;
    if (std::ranges::count(posed.joints, own) == 0) return false;
    if (pose_goal) return carries(tree, own, pose_goal->link);
    const auto part_of = [&](const std::vector<double>& q) {
      return std::span(q).subspan(joint.q_index, joint.position_count());
    };
    return joint_distance(part_of(workspace.move.start), part_of(workspace.move.goal)) > 0;
  };
  if (Nearest nearest = checker_.nearest(posed.start)[0]; nearest.clearance >= least_clearance)
    return nearest;
  for (const PartPair& pair : checker_.grazes(posed.start)) {
    const std::vector<int> between =
        links_between(tree, quest.world->parts[pair[0]].link, quest.world->parts[pair[1]].link);
    if (std::ranges::any_of(between, must_move)) continue;
    checker_.stop_checking(pair);
    for (const int link : between) {
      const std::optional<Mimic>& mimic = tree.links[link].joint.mimic;
      std::erase(posed.joints, mimic ? mimic->leader : link);
    }
  }
  quest.world = checker_.world();
  return checker_.nearest(posed.start)[0];
}

/// A grasped object still rests on its table, so what only touches is eased off.
void Poser::settle_start(Posed& posed) {
  constexpr double deepest = 1e-3;
  constexpr double eased = 2e-3;
  auto& [workspace, quest, is_recorded, ignores_limits] = posed.query;
  const std::vector<Limits> limits = workspace.limits();
  quest.start = posed.start = clamped(quest.tree, limits, workspace.move.start);
  for (const Coordinate& one : position_coordinates(quest.tree, posed.joints))
    posed.start[one.index] = workspace.move.start[one.index];
  const Nearest first = excuse_still_contacts(posed);
  Nearest nearest = quest.start == posed.start ? first : checker_.nearest(quest.start)[0];
  for (int step = 0; step < 16 && nearest.clearance < least_clearance && first.clearance > -deepest;
       ++step) {
    std::vector<double> way(quest.start.size());
    for (const int link : posed.joints) {
      const Joint& joint = quest.tree.links[link].joint;
      if (joint.velocity_count() == 1) way[joint.q_index] = nearest.gradient[joint.v_index];
    }
    const double squares = std::inner_product(way.begin(), way.end(), way.begin(), 1e-4);
    for (size_t i = 0; i < way.size(); ++i)
      quest.start[i] += (eased - nearest.clearance) * way[i] / squares;
    quest.start = clamped(quest.tree, limits, quest.start);
    nearest = checker_.nearest(quest.start)[0];
  }
  if (nearest.clearance >= least_clearance && first.clearance > -deepest) return;
  fail(posed, Outcome::start_collides,
       formatted("The start is in collision: {}.",
                 contact_text(*quest.world, first.clearance < least_clearance ? first : nearest)),
       posed.start);
}

void Poser::settle_joint_goal(Posed& posed) {
  auto& [workspace, quest, is_recorded, ignores_limits] = posed.query;
  const std::vector<Limits> limits = workspace.limits();
  const std::vector<int> moving = workspace.moving_joints();
  std::vector<double> goal = quest.start;
  for (const Coordinate& one : position_coordinates(quest.tree, moving))
    goal[one.index] = workspace.move.goal[one.index];
  std::vector<std::string> unmoved;
  for (const auto& [i, name, is_length] :
       position_coordinates(quest.tree, quest.tree.independent_joints())) {
    const double wanted = workspace.move.goal[i];
    if (goal[i] != wanted && std::abs(workspace.move.start[i] - wanted) > position_tolerance)
      unmoved.push_back(name);
  }
  if (!unmoved.empty()) posed.notes.push_back(outside_group_note(unmoved));
  dynamics::align_quaternions(quest.tree, quest.start, goal);
  const std::vector<double> legal = clamped(quest.tree, limits, goal);
  for (const int link : moving) {
    const Joint& joint = quest.tree.links[link].joint;
    if (ignores_limits ||
        std::abs(goal[joint.q_index] - legal[joint.q_index]) <= position_tolerance)
      continue;
    return fail(
        posed, Outcome::goal_out_of_reach,
        formatted("The goal is out of reach: {} is at {:g}, outside its limits of {}.", joint.name,
                  goal[joint.q_index], range_text(joint, limits[joint.v_index])),
        legal);
  }
  if (const Nearest nearest = checker_.nearest(goal)[0]; !(nearest.clearance >= least_clearance)) {
    return fail(posed, Outcome::goal_collides,
                formatted("The goal is in collision: {}.", contact_text(*quest.world, nearest)),
                goal);
  }
  quest.goals = {goal};
}

/// The goals are the free solutions that are nearest to the start.
void Poser::settle_pose_goal(Posed& posed) {
  auto& [workspace, quest, is_recorded, ignores_limits] = posed.query;
  const PoseGoal& goal = *workspace.planning.pose_goal;
  Tree tree = quest.tree;
  tree.links.push_back({.parent = goal.link, .origin = {.translation = goal.offset}});
  Subject subject{.tree = tree,
                  .frame = static_cast<int>(tree.links.size() - 1),
                  .reaching = reaching_of(workspace)};
  const std::string& name = tree.links[goal.link].name;
  const size_t freedoms = dynamics::Chain(subject).freedoms.size();
  subject.reaching.position_only = goal.position_only || freedoms < 6;
  if (subject.reaching.position_only && !goal.position_only)
    posed.notes.push_back(
        formatted("{} has under six joints to move it, so only its position is reached.", name));
  const std::tuple now(workspace.setup, workspace.move.group, goal.link, goal.offset,
                       subject.reaching.position_only);
  if (!refiner_ || refiner_is_for_ != now) refiner_.emplace(subject);
  refiner_is_for_ = now;

  constexpr size_t batch = 32;
  std::vector<double> targets;
  for (size_t i = 0; i < batch; ++i)
    std::ranges::copy(matrix_of(goal.target), std::back_inserter(targets));
  std::vector<double> closest = quest.start, least_deep;
  Miss least_miss{unlimited};
  Nearest shallowest{-unlimited};
  for (unsigned round = 0; round < 16 && quest.goals.empty(); ++round) {
    std::vector<double> rows = guesses_for(posed, goal.link, batch, 16 * quest.seed + round);
    const std::vector<Miss> misses = refiner_->refine(targets, rows, 100);
    const auto touches = checker_.verdicts(rows);
    for (size_t i = 0, measured = 0; i < batch; ++i) {
      std::vector<double> q(&rows[i * closest.size()], &rows[i * closest.size()] + closest.size());
      if (misses[i].distance + 0.1 * misses[i].angle < least_miss.distance + 0.1 * least_miss.angle)
        std::tie(least_miss, closest) = std::pair(misses[i], q);
      if (!misses[i].is_reached() || (touches[i] && measured++ > 0)) continue;
      unwind(workspace, quest, q);
      const Nearest nearest = checker_.nearest(q)[0];
      if (nearest.clearance > shallowest.clearance)
        std::tie(shallowest, least_deep) = std::pair(nearest, q);
      const auto is_same = [&](const auto& other) { return joint_distance(other, q) < 0.05; };
      if (nearest.clearance >= least_clearance && std::ranges::none_of(quest.goals, is_same))
        quest.goals.push_back(q);
    }
  }
  std::ranges::stable_sort(quest.goals, {},
                           [&](const auto& q) { return joint_distance(q, quest.start); });
  quest.goals.resize(std::min(quest.goals.size(), most_goals));
  if (!quest.goals.empty()) return;
  if (!least_deep.empty()) {
    return fail(posed, Outcome::goal_collides,
                formatted("The goal is in collision in every posture that reaches it. At best, {}.",
                          contact_text(*quest.world, shallowest)),
                least_deep);
  }
  fail(posed, Outcome::goal_out_of_reach,
       formatted("The goal is out of reach: {} comes within {:.1f} mm{} of it.", name,
                 1000 * least_miss.distance,
                 subject.reaching.position_only
                     ? ""
                     : formatted(" and {:.1f}°", glm::degrees(least_miss.angle))),
       closest);
}

Posed Poser::pose(const Workspace& workspace, bool ignores_limits) {
  check_settings(workspace.planning);
  if (!workspace.scene.objects.empty()) require_shapes(*workspace.robot);
  Posed posed{{workspace,
               {.tree = workspace.tree(),
                .world = world_of(*workspace.robot, workspace.scene, workspace.sphere_count),
                .seed = workspace.planning.seed,
                .time_limit = workspace.planning.time_limit}}};
  Quest& quest = posed.query.quest;
  posed.query.ignores_limits = ignores_limits;
  posed.query.workspace.log.reset();
  posed.query.workspace.move.waypoints.clear();
  posed.query.workspace.move.route = Route::joint;
  posed.joints = workspace.moving_joints();
  checker_.follow(quest.tree, quest.world);
  settle_start(posed);
  if (!posed.failure)
    workspace.planning.pose_goal ? settle_pose_goal(posed) : settle_joint_goal(posed);
  if (!posed.failure) draw_box(workspace, posed.joints, quest);
  return posed;
}

}  // namespace kinescope::planning
