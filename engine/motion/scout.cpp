#include "engine/motion/scout.hpp"

#include <glm/geometric.hpp>

#include <cmath>

#include "engine/collision/world_of.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/planning/planning.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

Scout::Scout(const Workspace& workspace, size_t pose)
    : trial_(workspace),
      tree_(workspace.tree()),
      start_(poses_of(workspace.move)[pose].q),
      fingers_(workspace),
      timer_(workspace, ComputeOptions{}.config(Device::cpu)) {
  require_shapes(*workspace.robot);
  trial_.scene = scene_at(workspace, pose);
  trial_.log.reset();
  trial_.move.duration.reset();
  trial_.planning = {};
  const auto world = world_of(*workspace.robot, trial_.scene);
  checker_.follow(tree_, world);

  const int tool = workspace.setup.tool;
  const std::vector<int> hand = gripper_links(tree_, tool);
  const auto is_on_hand = [&](const Part& part) { return std::ranges::count(hand, part.link) > 0; };
  const std::vector<double> poses = link_poses_at(tree_, start_);
  ahead_ = approach_of(tree_, tool, poses);
  for (const Part& part : world->parts) {
    if (!is_on_hand(part)) continue;
    const Placement in_tool = inverse(placement_in(poses, tool)) * placement_in(poses, part.link);
    for (const Ball& ball : part.balls) hand_.push_back({in_tool * ball.centre, ball.radius});
  }
  // Such as feet on a floor.
  for (const PartPair& pair : checker_.grazes(start_)) {
    if (!is_on_hand(world->parts[pair[0]]) && !is_on_hand(world->parts[pair[1]]))
      checker_.stop_checking(pair);
  }
}

Placement Scout::tool_at(const std::vector<double>& q) const {
  return placement_in(link_poses_at(tree_, q), trial_.setup.tool);
}

double Scout::overhang(const glm::dvec3& way) const {
  double most = 0;
  for (const auto& [centre, radius] : hand_) most = std::max(most, glm::dot(centre, way) + radius);
  return most;
}

std::optional<std::vector<double>> Scout::reach(const Placement& target) {
  auto [q, is_reached] = timer_.reach(trial_).solve(target, start_);
  return is_reached ? std::optional(fingers_.as_in(start_, std::move(q))) : std::nullopt;
}

std::optional<std::vector<double>> Scout::shift(const std::vector<double>& q,
                                                const glm::dvec3& by) {
  auto [next, is_reached] =
      timer_.reach(trial_).follow(Placement{.translation = by} * tool_at(q), q);
  return is_reached ? std::optional(std::move(next)) : std::nullopt;
}

std::optional<Scout::Advance> Scout::advance(std::vector<double> q, const glm::dvec3& by,
                                             double gap) {
  // A line in joint space of this length is as good as straight.
  constexpr double longest_step = 0.01;
  const double length = glm::length(by);
  const int steps = std::ceil(length / longest_step);
  for (int i = 0; i < steps; ++i) {
    const auto next = shift(q, by / (1.0 * steps));
    if (!next) return std::nullopt;
    std::vector<double> rows = q;
    rows.insert(rows.end(), next->begin(), next->end());
    if (const auto met = checker_.first_obstruction(rows)) {
      const double gone = i * length / steps, free = gone + met->share * length / steps;
      const auto short_of = shift(q, by * ((std::max(free - gap, 0.0) - gone) / length));
      if (!short_of || !met->parts) return std::nullopt;
      const std::vector<Part>& parts = checker_.world()->parts;
      return Advance{*short_of, free, {{parts[(*met->parts)[0]], parts[(*met->parts)[1]]}}};
    }
    q = *next;
  }
  return Advance{std::move(q), length};
}

std::string Scout::fault_of(const std::vector<Waypoint>& poses) {
  set_poses(trial_.move, poses);
  const TimedMove timed = timer_.time(trial_);
  if (timed.dead_end) return "the tool cannot keep to a straight line there";
  if (!timed.impact) return "";
  return formatted("{} would meet {}", timed.impact->parts[0], timed.impact->parts[1]);
}

std::vector<Waypoint> Scout::way_to(const std::vector<double>& q) const {
  Workspace problem = trial_;
  set_poses(problem.move, {{start_}, {q}});
  const planning::Plan plan =
      planning::Planning(problem, {.device = Device::cpu}).plan(problem, {.ignores_limits = true});
  if (!plan.is_solved()) throw Error("There is no way there from the pose before. {}", plan.why);
  std::vector<Waypoint> way = plan.move->waypoints;
  way.emplace_back(q, Route::joint, 0);
  return way;
}

}  // namespace kinescope
