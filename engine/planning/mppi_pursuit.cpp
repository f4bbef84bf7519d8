#include "engine/planning/mppi_pursuit.hpp"

#include "engine/collision/world_of.hpp"
#include "engine/motion/tool_setup.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::planning {
namespace {

constexpr size_t rollouts_shown = 64;

bool starts_alike(const Workspace& a, const Workspace& b) {
  return a.move.start == b.move.start && a.move.group == b.move.group &&
         a.planning.seed == b.planning.seed;
}

}  // namespace

Pursuit::Pursuit(const Workspace& workspace, const KernelConfig& config)
    : device_(config.device),
      controller_(workspace, config),
      affordable_(mppi_sizes({}, device_).rollouts) {}

MppiSizes Pursuit::wanted_sizes(const PlanningSetup& setup, Device device) {
  return {mppi_sizes(setup, Device::cuda).rollouts, mppi_sizes(setup, device).horizon};
}

/// The posture nearest to the robot's. While there is none, the last one stands.
void Pursuit::reach_for_pose(Workspace workspace) {
  workspace.move.start = controller_.q();
  const Posed posed = poser_.pose(workspace);
  needs_posing_ = posed.failure && posed.failure->outcome == Outcome::start_collides;
  if (needs_posing_) return;
  pose_problem_ = posed.failure ? posed.failure->why : "";
  if (!posed.failure) goal_ = posed.query.quest.goals.front();
}

void Pursuit::follow(const Workspace& workspace) {
  if (followed_ == workspace && !needs_posing_) return;
  refuse_wrench(workspace, "MPPI's live robot");
  const std::optional<Workspace> last = std::exchange(followed_, std::nullopt);
  const bool is_fresh = !last || !starts_alike(*last, workspace);
  if (is_fresh) {
    controller_.reset(workspace.move.start, workspace.planning.seed, tick);
    goal_ = workspace.move.start;
    time_ = 0;
  }
  if (!last || last->scene != workspace.scene || last->sphere_count != workspace.sphere_count) {
    if (!workspace.scene.objects.empty()) require_shapes(*workspace.robot);
    world_ = world_of(*workspace.robot, workspace.scene, workspace.sphere_count);
  }
  const std::optional<PoseGoal>& pose = workspace.planning.pose_goal;
  if (!pose) {
    goal_ = workspace.move.goal;
    pose_problem_.clear();
    needs_posing_ = false;
  }
  controller_.follow(workspace, world_, goal_);
  // A posture that an obstacle has taken gives way to another that reaches the same pose.
  if (pose &&
      (is_fresh || needs_posing_ || pose != last->planning.pose_goal ||
       workspace.setup != last->setup || !pose_problem_.empty() || !controller_.is_goal_free())) {
    reach_for_pose(workspace);
    controller_.follow(workspace, world_, goal_);
  }
  followed_ = workspace;
}

/// Small steps, so that one late frame changes little. The CPU has the picture to draw too.
void Pursuit::fit_rollouts(double seconds) {
  const double budget = (device_ == Device::cuda ? 0.75 : 0.5) * tick;
  affordable_ *= std::clamp(std::pow(budget / seconds, 0.25), 0.7, 1.1);
}

void Pursuit::draw(const Workspace& workspace, const Mppi::Outlook& outlook, Sighting& sighting) {
  const PoseGoal point = workspace.planning.pose_goal.value_or(PoseGoal{workspace.setup.tool});
  const Tree& tree = controller_.task().tree;
  const std::pair now(point.link, tree.links.front().origin);
  if (std::exchange(placer_is_for_, now) != now || !placer_)
    placer_ = find_kernel("pose").prepare({tree, point.link}, {.threads = 1});

  std::vector<double> q = controller_.q();
  q.insert(q.end(), outlook.way.begin(), outlook.way.end());
  q.insert(q.end(), outlook.rollouts.begin(), outlook.rollouts.end());
  const size_t rows = q.size() / tree.position_count;
  std::vector<double> poses(16 * rows);
  placer_->run({std::array<const void*, 1>{q.data()}, std::array<void*, 1>{poses.data()}, rows});

  const size_t horizon = sighting.sizes.horizon;
  const auto trail = [&](size_t first, size_t stride, double cost) {
    Trail made{{placement_in(poses, 0) * point.offset}, cost};
    // The first step may have ended already.
    for (size_t step = 1; step < horizon; ++step)
      made.points.push_back(placement_in(poses, first + step * stride) * point.offset);
    return made;
  };
  sighting.plan = trail(1, 1, outlook.cost);
  for (size_t k = 0; k < outlook.costs.size(); ++k)
    sighting.rollouts.push_back(trail(1 + horizon + k, outlook.costs.size(), outlook.costs[k]));
  std::ranges::sort(sighting.rollouts, std::greater(), &Trail::cost);
}

Pursuit::Sighting Pursuit::advance(const Workspace& workspace, size_t ticks) {
  constexpr size_t lanes = 16;
  constexpr double fewest = 32;
  const double began = profiler::now();
  MppiSizes sizes = wanted_sizes(workspace.planning, device_);
  follow(workspace);
  affordable_ = std::clamp<double>(affordable_, fewest, std::max<double>(sizes.rollouts, fewest));
  if (affordable_ < sizes.rollouts)
    sizes.rollouts = static_cast<size_t>(affordable_) / lanes * lanes;
  const MppiController::Frame frame = controller_.advance(sizes, ticks, rollouts_shown).value();
  fit_rollouts(frame.sampling_seconds);

  const Nearest nearest = controller_.nearest();
  Sighting sighting{.time = time_ += ticks * tick,
                    .q = controller_.q(),
                    .goal = controller_.task().goal,
                    .distance = controller_.distance(),
                    .clearance = nearest.clearance,
                    .remark = pose_problem_,
                    .sizes = sizes,
                    .seconds_ahead = controller_.seconds_ahead(sizes.horizon)};
  if (nearest.parts && nearest.clearance <= 0) {
    for (const int part : *nearest.parts) sighting.touching.push_back(world_->parts[part].name);
    std::ranges::sort(sighting.touching);
  }
  if (sighting.remark.empty() && !controller_.is_goal_free())
    sighting.remark = "The goal is in collision, so the robot waits near it.";
  draw(workspace, frame.outlook, sighting);
  sighting.frame_seconds = profiler::now() - began;
  return sighting;
}

}  // namespace kinescope::planning
