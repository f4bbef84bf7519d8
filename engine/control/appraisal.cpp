#include "engine/control/appraisal.hpp"

#include <ranges>

#include "engine/collision/world_of.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/motion/path_check.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/cost/costs.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// Torques are checked this often in each step.
constexpr size_t checks_a_step = 4;
/// What a joint with no motor may lack, as a share of the peak torque that accelerates it.
constexpr double most_residual = 0.02;

/// The greatest size in column k of some rows.
double peak_of(std::span<const double> rows, size_t width, size_t k) {
  double peak = 0;
  for (size_t i = k; i < rows.size(); i += width) peak = std::max(peak, std::abs(rows[i]));
  return peak;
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
    text =
        formatted("{} ends {:.3g} {} from {}", name, std::abs(error), unit_of(quantity, is_length),
                  quantity == Quantity::position ? "the goal" : "rest");
  }
};

void judge_arrival(const ControlProblem& problem, const control::Knots& knots,
                   Appraisal& appraisal) {
  const auto& [tree, goal] = std::tie(problem.task.tree, problem.task.goal);
  const size_t n = tree.velocity_count;
  const auto q = std::span(knots.q).last(tree.position_count);
  const auto v = std::span(knots.v).last(n);
  const auto earlier_a = std::span(knots.a).first(knots.a.size() - n);
  const std::vector<double> errors =
      constants_of(configuration_error(dynamics::constant_model(tree), {q.begin(), q.end()},
                                       {goal.begin(), goal.end()})
                       .errors);
  Miss place, speed;
  for (const auto& [k, name, is_length] : velocity_coordinates(tree, appraisal.log->joints)) {
    place.consider(name, errors[k], Quantity::position, is_length);
    speed.consider(name, v[k], Quantity::velocity, is_length);
    const double gentle = 0.05 * std::min(problem.task.freedoms[k].acceleration_fence.high, 1.0);
    if (std::abs(v[k]) > problem.task.step * std::max(peak_of(earlier_a, n, k), gentle))
      appraisal.ends_roughly = true;
  }
  if (problem.aims_tool()) {
    const auto tool_at = [&](std::span<const double> pose) {
      return placement_in(link_poses_at(tree, pose), problem.task.tool).translation;
    };
    place = {};
    place.consider("the tool", glm::distance(tool_at(q), tool_at(goal)), Quantity::position, true);
  }
  appraisal.position_miss = place.size;
  appraisal.final_speed = speed.size;
  appraisal.miss_share = std::max(place.share, speed.share);
  appraisal.miss = place.share > 1 ? place.text : speed.share > 1 ? speed.text : "";
}

/// A curve's inverse dynamics, on its rows and between them.
struct Torques {
  std::vector<double> needed;
  std::vector<double> locked;  ///< If the joints with no motor were kept from accelerating.

  Torques(const ControlProblem& problem, const Log& log) {
    const Tree& tree = problem.task.tree;
    const size_t n = tree.velocity_count;
    const std::vector<double> times =
        even_times(0, log.time.back(), checks_a_step * (log.time.size() - 1) + 1);
    std::vector<double> q(times.size() * tree.position_count), v(times.size() * n), a(v.size());
    const StateRows states{q, v, a, times.size()};
    for (size_t i = 0; i < times.size(); ++i) interpolate(tree, log, times[i], states.row(i));
    needed = problem.kernels->torques(q, v, a);
    for (size_t i = 0; i < a.size(); ++i) {
      if (problem.task.freedoms[i % n].most_effort == 0) a[i] = 0;
    }
    locked = problem.kernels->torques(q, v, a);
  }
};

void judge_torques(const ControlProblem& problem, Appraisal& appraisal) {
  const Tree& tree = problem.task.tree;
  const size_t n = tree.velocity_count;
  const std::vector<Limits> limits = problem.workspace.limits();
  const auto [needed, locked] = Torques(problem, *appraisal.log);
  const auto before_stopping = std::span(needed).first(needed.size() - 2 * checks_a_step * n);
  appraisal.excess_torques.resize(n);
  for (const int link : appraisal.log->joints) {
    const std::vector<Coordinate> coordinates = velocity_coordinates(tree, std::array{link});
    for (const Coordinate& coordinate : coordinates) {
      const auto& [k, name, is_length] = coordinate;
      const bool has_motor = limits[k].effort > no_motor;
      double most = limits[k].effort;
      for (const Coordinate& alike : coordinates) {
        if (!has_motor && alike.is_length == is_length)
          most = std::max(most, most_residual * peak_of(locked, n, alike.index));
      }
      const double peak = peak_of(needed, n, k), earlier = peak_of(before_stopping, n, k);
      if (peak <= most) continue;
      if (peak > earlier) appraisal.ends_roughly = true;
      if (has_motor) {
        appraisal.excess_torques[k] = std::max(earlier - most, 0.0);
        appraisal.violations.push_back(over_limit(coordinate, Quantity::torque, peak, most).text);
        continue;
      }
      const char* end = std::abs(needed[k]) > most                       ? "start"
                        : std::abs(needed[needed.size() - n + k]) > most ? "goal"
                                                                         : nullptr;
      appraisal.is_too_coarse = end == nullptr;
      appraisal.unpowered =
          end != nullptr
              ? formatted("{0} has no motor, and is not in balance at the {1}. Move the {1}.", name,
                          end)
              : formatted(
                    "{} has no motor, but the curve would need {:.3g} {} of it, and may need "
                    "{:.3g}. Take more steps.",
                    name, peak, unit_of(Quantity::torque, is_length), most);
    }
  }
}

void judge_other_limits(const ControlProblem& problem, Appraisal& appraisal) {
  Workspace workspace = problem.workspace;
  workspace.log = appraisal.log;
  for (const Violation& violation :
       Replay(appraisal.log).check(workspace, *problem.kernels).violations) {
    if (violation.quantity != Quantity::torque) appraisal.violations.push_back(violation.text);
  }
}

std::vector<std::string> binding_limits(const ControlProblem& problem,
                                        const control::Knots& knots) {
  constexpr double near = 0.01;
  const Tree& tree = problem.task.tree;
  const size_t n = tree.velocity_count;
  const std::vector<Limits> limits = problem.workspace.limits();
  std::vector<std::string> binding;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    for (const auto& [k, name, is_length] : velocity_coordinates(tree, std::array{link})) {
      const control::Fence& fence = problem.task.freedoms[k].position_fence;
      const auto is_at_an_end = [&](size_t knot) {
        const double q = knots.q[knot * tree.position_count + joint.q_index];
        return std::min(q - fence.low, fence.high - q) <
               near * std::min(fence.high - fence.low, 1.0);
      };
      if (!is_at_an_end(0) &&
          std::ranges::any_of(std::views::iota(size_t{1}, problem.task.steps), is_at_an_end))
        binding.push_back(formatted("{}'s range of {}", name, range_text(joint, limits[k])));
      for (const auto& [quantity, rows] : {std::pair(Quantity::velocity, &knots.v),
                                           {Quantity::acceleration, &knots.a},
                                           {Quantity::torque, &knots.tau}}) {
        const double limit = limits[k].*limit_on(quantity);
        if (limit > no_motor &&
            peak_of(std::span(*rows).first(rows->size() - n), n, k) > (1 - near) * limit) {
          binding.push_back(formatted("{}'s {} of {:g} {}", name, to_string(quantity), limit,
                                      unit_of(quantity, is_length)));
        }
      }
    }
  }
  return binding;
}

}  // namespace

Appraisal::Appraisal(const ControlProblem& problem, const control::Knots& knots)
    : log(std::make_shared<Log>(problem.curve_of(knots))), binding(binding_limits(problem, knots)) {
  judge_arrival(problem, knots, *this);
  judge_other_limits(problem, *this);
  judge_torques(problem, *this);
  try {
    if (!problem.workspace.scene.objects.empty()) require_shapes(*problem.workspace.robot);
  } catch (const Error& error) {
    violations.emplace_back(error.what());
  }
}

std::string collision_of(const ControlProblem& problem, const Log& curve) {
  const Tree& tree = problem.task.tree;
  Path::Points poses;
  for (auto row = curve.q.begin(); row != curve.q.end(); row += tree.position_count)
    poses.emplace_back(row, row + tree.position_count);
  Checker checker;
  checker.follow(tree, world_of(*problem.workspace.robot, problem.workspace.scene));
  const auto impact = check_path(Path::along(tree, std::move(poses)), tree, "", checker).impact;
  if (!impact) return "";
  const auto& [part, other] = impact->parts;
  return part.empty() ? "It is too long to check for collisions."
                      : formatted("{} collides with {} at {:.3f} s.", part, other,
                                  impact->progress * curve.time.back());
}

}  // namespace kinescope
