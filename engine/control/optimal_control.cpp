#include "engine/control/optimal_control.hpp"

#include "engine/collision/world_of.hpp"
#include "engine/control/control_problem.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/export.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/motion/path_check.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/control/ilqr.hpp"
#include "kernels/cost/costs.hpp"
#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using control::Standing;
using control::Status;

/// One guess's knots wait on each other, which suits a CPU. A GPU pays for its start with many.
Device device_for(const ControlProblem& problem, const ComputeOptions& compute) {
  const ControlSetup& setup = problem.workspace.control;
  const double n = problem.task.tree.velocity_count;
  constexpr double usual_iterations = 20;
  const double operations = (setup.second_order ? 200 : 60) * n * n * n + 4000 * n;
  return compute.device_for_one_job(
      setup.guesses < 64 ? 0 : usual_iterations * setup.guesses * setup.steps * operations);
}

/// One that has converged is worth a little more.
size_t best_of(std::span<const Standing> standings) {
  const auto worth = [](const Standing& one) {
    return (one.status == Status::converged ? 0.99 : 1) * one.cost;
  };
  return std::ranges::min_element(standings, {}, worth) - standings.begin();
}

Log log_of(const ControlProblem& problem, control::Knots knots) {
  std::ranges::replace(knots.tau, -0.0, 0.0);
  return {.joints = problem.task.tree.independent_joints(),
          .time = even_times(0, problem.workspace.control.duration, problem.task.steps + 1),
          .q = std::move(knots.q),
          .v = std::move(knots.v),
          .a = std::move(knots.a),
          .effort = std::move(knots.tau),
          .notes = {"This is the result of optimal control."}};
}

/// The worst of some errors, each by how far it is past what would do.
struct Miss {
  double share = 0;
  double size = 0;
  std::string text;

  void consider(std::string_view name, double error, Quantity quantity, bool is_length) {
    const double allowed = (quantity == Quantity::position ? 0.02 : 0.05) / (is_length ? 4 : 1);
    size = std::max(size, std::abs(error));
    if (std::abs(error) / allowed <= share) return;
    share = std::abs(error) / allowed;
    text = std::format("{} ends {:.3g} {} from {}", name, std::abs(error),
                       unit_of(quantity, is_length),
                       quantity == Quantity::position ? "the goal" : "rest");
  }
};

/// Returns what is wrong with where it ends, if anything is.
std::string judge_arrival(const ControlProblem& problem, const Log& log, ControlResult& result) {
  const auto& [tree, goal] = std::tie(problem.task.tree, problem.task.goal);
  const ControlWeights& weights = problem.workspace.control.weights;
  const auto q = std::span(log.q).last(tree.position_count);
  const auto v = std::span(log.v).last(tree.velocity_count);
  const std::vector<double> errors =
      constants_of(configuration_error(dynamics::constant_model(tree), {q.begin(), q.end()},
                                       {goal.begin(), goal.end()})
                       .errors);
  Miss place, speed;
  for (const auto& [k, name, is_length] : velocity_coordinates(tree, log.joints)) {
    place.consider(name, errors[k], Quantity::position, is_length);
    speed.consider(name, v[k], Quantity::velocity, is_length);
  }
  if (weights.final_position == 0 && weights.final_tool > 0) {
    const auto tool_at = [&](std::span<const double> pose) {
      return placement_in(link_poses_at(tree, pose), problem.task.tool).translation;
    };
    place = {};
    place.consider("the tool", glm::distance(tool_at(q), tool_at(goal)), Quantity::position, true);
  }
  result.position_miss = place.size;
  result.final_speed = speed.size;
  return place.share > 1                                 ? place.text
         : speed.share > 1 && weights.final_velocity > 0 ? speed.text
                                                         : "";
}

/// No step follows the last row, so it gets the torques that come nearest to keeping its speed.
void finish_last_row(const control::Task& task, bool is_at_rest, Log& log) {
  using namespace dynamics;
  const size_t n = task.tree.velocity_count;
  const size_t first = log.v.size() - n;
  if (is_at_rest) std::fill_n(&log.v[first], n, 0);
  const Model model = constant_model(task.tree);
  const Vector q(log.q.end() - task.tree.position_count, log.q.end());
  Vector lack = inverse_dynamics(model, q, {log.v.begin() + first, log.v.end()}, Vector(n));
  for (size_t k = 0; k < n; ++k) {
    const double most = task.freedoms[k].most_effort;
    log.effort[first + k] = std::clamp(lack[k].constant(), -most, most);
    lack[k] = log.effort[first + k] - lack[k];
  }
  std::ranges::copy(constants_of(InverseMass(model, q, usual_method(task.tree)).solve(lack)),
                    &log.a[first]);
}

void check_safety(const ControlProblem& problem, ControlResult& result) {
  const Tree& tree = problem.task.tree;
  const auto last_efforts = std::span(result.log->effort).last(tree.velocity_count);
  for (const auto& [k, name, is_length] : velocity_coordinates(tree, result.log->joints)) {
    const double most = problem.task.freedoms[k].most_effort;
    if (most > 0 && std::abs(last_efforts[k]) == most) {
      result.violations.push_back(
          std::format("{} cannot hold the goal within its limit of {:g} {}.", name, most,
                      unit_of(Quantity::torque, is_length)));
    }
  }
  Workspace workspace = problem.workspace;
  workspace.log = result.log;
  for (const Violation& violation : MoveTimer(workspace, {}).time(workspace).violations)
    result.violations.push_back(violation.text);

  Path::Points poses;
  for (auto row = result.log->q.begin(); row != result.log->q.end(); row += tree.position_count)
    poses.emplace_back(row, row + tree.position_count);
  try {
    if (!workspace.scene.objects.empty()) require_shapes(*workspace.robot);
  } catch (const Error& error) {
    result.violations.emplace_back(error.what());
  }
  Checker checker;
  checker.follow(tree, world_of(*workspace.robot, workspace.scene));
  const auto impact = check_path(Path::along(tree, std::move(poses)), tree, "", checker).impact;
  if (!impact) return;
  const auto& [part, other] = impact->parts;
  result.violations.push_back(part.empty()
                                  ? "It is too long to check for collisions."
                                  : std::format("{} collides with {} at {:.3f} s.", part, other,
                                                impact->progress * result.duration));
}

void conclude(const ControlProblem& problem, const Standing& best, Log log, ControlResult& result) {
  const std::string miss = judge_arrival(problem, log, result);
  const size_t iterations = result.costs.size();
  result.is_converged = best.status == Status::converged;
  if (best.status == Status::going) {
    result.failure = std::format(
        "It did not converge in {} iteration{}{}{}. Try DDP, more iterations or guesses, or a "
        "longer duration.",
        iterations, iterations > 1 ? "s" : "", miss.empty() ? "" : ", and ", miss);
  } else if (best.status == Status::stuck) {
    result.failure = "It did not converge, as no step lowers its cost. Try more steps or guesses.";
  } else if (!miss.empty()) {
    result.failure = std::format(
        "It converged, but {}. Allow a longer duration, raise the final weights, or "
        "try more guesses.",
        miss);
  }
  finish_last_row(problem.task,
                  miss.empty() && problem.workspace.control.weights.final_velocity > 0, log);
  result.log = std::make_shared<Log>(std::move(log));
  if (result.failure.empty()) check_safety(problem, result);
}

}  // namespace

ControlResult optimise_control(const Workspace& workspace, const ControlRequest& request) {
  const ControlProblem problem(workspace, request.keeps_duration);
  const ControlSetup& setup = problem.workspace.control;
  ControlResult result{.duration = setup.duration,
                       .device = device_for(problem, request.compute),
                       .notes = problem.notes};
  control::Ilqr solver(problem.task, setup.guesses, request.compute.config(result.device));
  for (size_t i = 0; i < setup.guesses; ++i) solver.set(i, problem.guess(i, request.seed));

  const std::span<const Standing> standings = solver.standings();
  const auto best = [&]() -> const Standing& { return standings[best_of(standings)]; };
  const auto best_log = [&] { return log_of(problem, solver.knots(best_of(standings))); };
  bool is_stopped = false;
  while (!is_stopped && result.costs.size() < setup.most_iterations &&
         std::ranges::count(standings, Status::going, &Standing::status) > 0) {
    const double start = profiler::now();
    solver.iterate();
    result.iterating_seconds += profiler::now() - start;
    const bool is_finite = best().cost < control::no_cost;
    result.costs.push_back(is_finite ? best().cost : NAN);
    if (!request.watch) continue;
    if (is_finite) result.log = std::make_shared<Log>(best_log());
    is_stopped = !request.watch(result);
  }

  if (best().cost < control::no_cost) {
    conclude(problem, best(), best_log(), result);
  } else {
    result.failure =
        "It did not converge, as every motion that it tried diverged. Take more steps.";
  }
  if (is_stopped && !result.is_converged) result.failure = "It was stopped before it converged.";
  return result;
}

std::vector<std::string> export_control(const std::filesystem::path& path, Workspace workspace,
                                        const ControlResult& result, const ExportOptions& options,
                                        const ComputeOptions& compute) {
  if (!result.failure.empty()) throw Error("{} was not written. {}", path.string(), result.failure);
  if (!result.violations.empty() && !options.ignore_limits) {
    throw Error(
        "{} was not written, as the trajectory is unsafe:\n  {}\nChange the goal, the duration or "
        "the weights, or override with --ignore-limits.",
        path.string(), join(result.violations, {}, "\n  "));
  }
  workspace.log = result.log;
  return export_motion(path, workspace, options, compute).warnings;
}

}  // namespace kinescope
