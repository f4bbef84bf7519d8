#include "engine/planning/mppi_controller.hpp"
#include "engine/planning/planner.hpp"
#include "engine/planning/thinning.hpp"

namespace kinescope::planning {
namespace {

constexpr size_t rollouts_drawn = 24;
/// How far the path's lines may stray from the controller's steps.
constexpr double thinning = 0.02;

bool is_there(const Quest& quest) { return quest.start == quest.goals[0]; }

/// One that the goal moves, and that is neither a hinge nor a slider.
const Joint* undriven_joint(const Quest& quest) {
  const Tree& tree = quest.tree;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() == 1) continue;
    for (int i = joint.q_index; i < joint.q_index + joint.position_count(); ++i) {
      if (std::abs(quest.goals[0][i] - quest.start[i]) >= 1e-9) return &joint;
    }
  }
  return nullptr;
}

/// Draws a frame's rollouts with every other step, and the step that was taken.
void record(const std::vector<double>& from, const MppiController::Frame& frame, int step,
            Strokes& strokes) {
  const auto& [plan, way, cost, rollouts, costs] = frame.outlook;
  const size_t width = from.size();
  for (size_t k = 0; k < costs.size(); ++k) {
    Stroke stroke{.q = from, .step = step, .lasts = false, .cost = costs[k]};
    for (size_t row = costs.size() + k; row * width < rollouts.size(); row += 2 * costs.size())
      stroke.q.insert(stroke.q.end(), &rollouts[row * width], &rollouts[row * width] + width);
    strokes.push_back(std::move(stroke));
  }
  strokes.push_back({.q = from, .step = step, .family = 1});
  std::ranges::copy(frame.way, std::back_inserter(strokes.back().q));
}

class MppiPlanner final : public Planner {
 public:
  explicit MppiPlanner(const Toolkit& toolkit)
      : config_(toolkit.compute.config(choose_device(toolkit.compute.device))) {}

  void prepare(const Query& query) override {
    mppi_sizes(query.workspace.planning, config_.device);
    if (!controller_ && !is_there(query.quest) && undriven_joint(query.quest) == nullptr)
      controller_.emplace(query.workspace, config_);
  }

  Plan search(const Query& query, const Watch& watch) override {
    prepare(query);
    const Quest& quest = query.quest;
    if (is_there(quest))
      return {.outcome = Outcome::solved,
              .path = {quest.start, quest.goals[0]},
              .device = config_.device};
    Plan plan{.path = {quest.start}, .device = config_.device};
    if (const Joint* joint = undriven_joint(quest)) {
      plan.outcome = Outcome::unsupported;
      plan.why = formatted(
          "MPPI drives only hinges and sliders, and the goal moves the {} joint {}. Choose another "
          "planner.",
          to_string(joint->type), joint->name);
      return plan;
    }
    controller_->reset(quest.start, quest.seed);
    // A pose has several goals, and a way that is blocked to one may be open to the next.
    for (const std::vector<double>& goal : quest.goals) {
      plan.outcome = pursue(query, goal, watch, plan);
      if (plan.outcome != Outcome::local_minimum) break;
    }
    plan.seconds.searching = watch.seconds();
    if (plan.outcome == Outcome::local_minimum) {
      plan.why = formatted(
          "MPPI stalled {:.2f} rad from the goal, as no rollout found a way nearer. RRT-Connect "
          "searches further.",
          controller_->distance());
    }
    if (!plan.is_solved()) return plan;
    plan.path = thinned(plan.path, thinning, controller_->checker(), watch);
    plan.seconds.improving = watch.seconds() - plan.seconds.searching;
    return plan;
  }

 private:
  Outcome pursue(const Query& query, const std::vector<double>& goal, const Watch& watch,
                 Plan& plan) {
    constexpr double near_enough = 0.1;
    MppiController& controller = *controller_;
    const MppiSizes sizes = mppi_sizes(query.workspace.planning, config_.device);
    const size_t patience = 3 * std::max<size_t>(sizes.horizon, 25);
    controller.follow(query.workspace, query.quest.world, goal);
    double nearest = controller.distance();
    for (size_t idle = 0;; ++idle) {
      if (controller.distance() < 0.98 * nearest) {
        nearest = controller.distance();
        idle = 0;
      }
      const bool has_stalled = idle == patience;
      std::vector<double> line = controller.q();
      line.insert(line.end(), goal.begin(), goal.end());
      if ((has_stalled || controller.distance() < near_enough) &&
          !controller.checker().first_obstruction(line)) {
        plan.path.push_back(goal);
        return Outcome::solved;
      }
      if (has_stalled) return Outcome::local_minimum;

      const bool draws = query.is_recorded && plan.strokes.size() < most_strokes;
      const auto frame =
          controller.advance(sizes, 1, draws ? rollouts_drawn : 0, [&] { return watch.is_over(); });
      if (!frame) return watch.is_cancelled() ? Outcome::cancelled : Outcome::out_of_time;
      if (query.is_recorded) record(plan.path.back(), *frame, plan.steps, plan.strokes);
      if (controller.q() != plan.path.back()) plan.path.push_back(controller.q());
      ++plan.steps;
    }
  }

  KernelConfig config_;
  std::optional<MppiController> controller_;
};

}  // namespace

std::unique_ptr<Planner> make_mppi(const Toolkit& toolkit) {
  return std::make_unique<MppiPlanner>(toolkit);
}

}  // namespace kinescope::planning
