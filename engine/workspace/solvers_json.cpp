#include "engine/workspace/solvers_json.hpp"

#include <nlohmann/json.hpp>

#include <climits>

#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/placement_json.hpp"
#include "kernels/linalg/solver_names.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;
using namespace json_readers;

// No control and no option goes beyond these.
constexpr double heaviest = 1e12;
constexpr size_t solver_bound = 1'000'000;

using Named = std::vector<std::pair<const char*, double*>>;

Named named(ControlWeights& weights) {
  auto& [position, velocity, effort, tool, limits, final_position, final_velocity, final_tool] =
      weights;
  return {{"position", &position},
          {"velocity", &velocity},
          {"effort", &effort},
          {"tool", &tool},
          {"limits", &limits},
          {"final_position", &final_position},
          {"final_velocity", &final_velocity},
          {"final_tool", &final_tool}};
}

Named named(SmoothingWeights& weights) {
  auto& [smoothness, limits, clearance, pose] = weights;
  return {
      {"smoothness", &smoothness}, {"limits", &limits}, {"clearance", &clearance}, {"pose", &pose}};
}

template <class Weights>
Json weights_json(Weights weights) {
  Json json;
  for (const auto& [name, weight] : named(weights)) json[name] = *weight;
  return json;
}

template <class Weights>
Weights weights_in(const JsonField& field) {
  Weights weights;
  JsonField::Readers readers;
  for (const auto& [name, weight] : named(weights))
    readers.emplace_back(name, number(*weight, 0, heaviest));
  field.read(readers);
  return weights;
}

Json pose_goal_json(const PoseGoal& goal, const Tree& tree) {
  const auto& [link, target, offset, position_only] = goal;
  Json json{{"link", tree.links[link].name}};
  add_placement(json, target);
  json["offset"] = list_of(offset);
  json["position_only"] = position_only;
  return json;
}

PoseGoal pose_goal_in(const JsonField& field) {
  PoseGoal goal;
  JsonField::Readers readers = placement_readers(goal.target);
  readers.insert(readers.end(), {{"link", skip},
                                 {"offset", into(goal.offset, &JsonField::vector, 1e9)},
                                 {"position_only", flag(goal.position_only)}});
  field.read(readers);
  return goal;
}

}  // namespace

Json control_json(const ControlSetup& setup) {
  const auto& [duration, steps, weights, second_order, guesses, most_iterations] = setup;
  return {{"duration", or_null(duration)},
          {"steps", or_null(steps)},
          {"weights", weights_json(weights)},
          {"second_order", second_order},
          {"guesses", guesses},
          {"iterations", most_iterations}};
}

Json smoothing_json(const SmoothingSetup& setup) {
  const auto& [knots, weights, margin, solver, reordering, most_iterations] = setup;
  return {{"knots", knots},
          {"weights", weights_json(weights)},
          {"margin", margin},
          {"solver", to_string(solver)},
          {"reordering", to_string(reordering)},
          {"iterations", most_iterations}};
}

Json planning_json(const PlanningSetup& setup, const Tree& tree) {
  const auto& [planner, pose_goal, time_limit, seed, shortens, resolution, milestones, guesses,
               rollouts, horizon] = setup;
  return {{"planner", to_string(planner)},
          {"pose_goal", pose_goal ? pose_goal_json(*pose_goal, tree) : Json()},
          {"time_limit", time_limit},
          {"seed", seed},
          {"shorten", shortens},
          {"resolution", or_null(resolution)},
          {"milestones", or_null(milestones)},
          {"guesses", or_null(guesses)},
          {"rollouts", or_null(rollouts)},
          {"horizon", or_null(horizon)}};
}

ControlSetup control_in(const JsonField& field) {
  ControlSetup setup;
  field.read({{"duration", number(setup.duration, 1e-6, solver_bound)},
              {"steps", into(setup.steps, &JsonField::count, 1, solver_bound)},
              {"weights", into(setup.weights, weights_in<ControlWeights>)},
              {"second_order", flag(setup.second_order)},
              {"guesses", into(setup.guesses, &JsonField::count, 1, solver_bound)},
              {"iterations", into(setup.most_iterations, &JsonField::count, 1, solver_bound)}});
  return setup;
}

SmoothingSetup smoothing_in(const JsonField& field) {
  SmoothingSetup setup;
  field.read({{"knots", into(setup.knots, &JsonField::count, 2, solver_bound)},
              {"weights", into(setup.weights, weights_in<SmoothingWeights>)},
              {"margin", number(setup.margin, 0, solver_bound)},
              {"solver", choice(setup.solver, linalg::sparse_solvers)},
              {"reordering", choice(setup.reordering, linalg::reorderings)},
              {"iterations", into(setup.most_iterations, &JsonField::count, 1, solver_bound)}});
  return setup;
}

PlanningSetup planning_in(WorkspaceReading& reading, const JsonField& field) {
  PlanningSetup setup;
  const auto size = [](std::optional<size_t>& value) {
    return into(value, &JsonField::count, 1, UINT_MAX);
  };
  field.read({{"planner", choice(setup.planner, planner_kinds)},
              {"pose_goal", into(setup.pose_goal, pose_goal_in)},
              {"time_limit", number(setup.time_limit, 0, solver_bound)},
              {"seed", into(setup.seed, &JsonField::count, 0, UINT_MAX)},
              {"shorten", flag(setup.shortens)},
              {"resolution", number(setup.resolution, 0, solver_bound)},
              {"milestones", size(setup.milestones)},
              {"guesses", size(setup.guesses)},
              {"rollouts", size(setup.rollouts)},
              {"horizon", size(setup.horizon)}});
  if (!setup.pose_goal) return setup;
  if (const std::optional<int> link = reading.link_of(field.at("pose_goal").at("link"))) {
    setup.pose_goal->link = *link;
  } else {
    setup.pose_goal.reset();
  }
  return setup;
}

}  // namespace kinescope
