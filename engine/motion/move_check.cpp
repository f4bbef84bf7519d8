#include "engine/motion/move_check.hpp"

#include "engine/collision/world_of.hpp"
#include "engine/motion/course.hpp"
#include "engine/motion/path_check.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/collision/gauge.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// All that a leg's check depends on, besides the robot.
struct Conditions {
  std::shared_ptr<const Leg> leg;
  Placement mounting;
  Scene scene;
  std::string handed;

  bool operator==(const Conditions&) const = default;
};

/// While only its fingers move, a gripper may close on the object that it takes next.
void allow_closing(const Tree& tree, const Stretch& stretch, std::span<const Waypoint> ahead,
                   Scene& scene) {
  const auto next =
      std::ranges::find_if(ahead, [](const Waypoint& pose) { return pose.handover.has_value(); });
  if (next == ahead.end() || !next->handover->holder) return;
  const std::vector<int> gripper = gripper_links(tree, *next->handover->holder);
  std::vector<double> q = next->q;
  for (const std::vector<double>& pose : stretch.poses) q.insert(q.end(), pose.begin(), pose.end());
  if (moves_between(tree, gripper.front(), -1, q)) return;
  for (const int link : gripper)
    scene.allowed[name_pair(tree.links[link].name, next->handover->object)] = true;
}

/// With no scene, a lack of shapes is no reason to refuse what was never checked against anything.
void report_lacking_shapes(const Workspace& workspace, TimedMove& timed) {
  const Robot& robot = *workspace.robot;
  std::ranges::copy(robot.shapes->substitutions(robot), std::back_inserter(timed.notes));
  try {
    require_shapes(robot);
  } catch (const Error& error) {
    if (!workspace.scene.objects.empty()) {
      timed.violations.push_back({.text = error.what()});
    } else if (!robot.shapes->problems(robot).empty()) {
      timed.notes.emplace_back(error.what());
    }
  }
}

/// It may be meant, as for a gripper that the URDF lacks.
void note_distant_grasp(const Scene& scene, const Handover& handover, const Tree& tree,
                        std::span<const double> link_poses, TimedMove& timed) {
  if (!handover.holder) return;
  const SceneObject& object = scene.objects[*scene.find(handover.object)];
  const Gauge gauge(object.solids);
  double gap = unlimited;
  for (const int link : object.touch_links) {
    const glm::dvec3 origin = placement_in(link_poses, link).translation;
    gap = std::min(gap, gauge.at(inverse(world_placement(object, link_poses)) * origin).distance);
  }
  if (gap < 0.15) return;
  timed.notes.push_back(formatted("{} is {:.2f} m from {} when it is grasped.", object.name, gap,
                                  tree.links[*handover.holder].name));
}

void report(const PathCheck& found, const TimedLeg& leg, const std::string& bound_for,
            TimedMove& timed) {
  for (const auto& [part, other] : found.touching) {
    std::string note =
        formatted("{} starts out touching {}, and may move if that gets no worse.", part, other);
    if (std::ranges::count(timed.notes, note) == 0) timed.notes.push_back(std::move(note));
  }
  if (!found.impact) return;
  const auto& [progress, parts] = *found.impact;
  const double time = std::lerp(leg.begin, leg.end, leg.leg->pace.share_at(progress));
  timed.impact = {time, parts};
  timed.violations.push_back(
      {.text = parts[0].empty()
                   ? formatted("The way to {} is too long to check for collisions.", bound_for)
                   : formatted("{} collides with {} at {:.3f} s, on the way to {}.", parts[0],
                               parts[1], time, bound_for)});
}

}  // namespace

struct MoveCheck::Memory {
  Checker checker;
  std::vector<std::pair<Conditions, PathCheck>> legs;
};

MoveCheck::MoveCheck() : memory_(std::make_unique<Memory>()) {}
MoveCheck::MoveCheck(MoveCheck&&) noexcept = default;
MoveCheck& MoveCheck::operator=(MoveCheck&&) noexcept = default;
MoveCheck::~MoveCheck() = default;

void MoveCheck::check(const Workspace& workspace, const std::vector<Waypoint>& poses,
                      TimedMove& timed) {
  const Tree tree = workspace.tree();
  const auto earlier = std::exchange(memory_->legs, {});
  const auto check_leg = [&](Conditions conditions) -> const PathCheck& {
    const auto known =
        std::ranges::find(earlier, conditions, &std::pair<Conditions, PathCheck>::first);
    if (known != earlier.end()) return memory_->legs.emplace_back(*known).second;
    memory_->checker.follow(tree, world_of(*workspace.robot, conditions.scene));
    PathCheck found = check_path(conditions.leg->path, tree, conditions.handed, memory_->checker);
    return memory_->legs.emplace_back(std::move(conditions), std::move(found)).second;
  };

  report_lacking_shapes(workspace, timed);
  const std::vector<Stretch> stretches = stretches_of(poses);
  for (size_t i = 0, pose = 0; i < timed.legs.size(); ++i) {
    const TimedLeg& leg = timed.legs[i];
    pose += stretches[i].poses.size() - 1;
    const std::optional<Handover>& handover = poses[pose].handover;
    if (!timed.impact) {
      Conditions conditions{leg.leg, tree.links.front().origin, timed.stages.back().scene,
                            handover ? handover->object : ""};
      allow_closing(tree, stretches[i], std::span(poses).subspan(pose), conditions.scene);
      report(check_leg(std::move(conditions)), leg, pose_name(workspace.move, pose), timed);
    }
    if (!handover || (timed.dead_end && timed.dead_end->pose == pose)) continue;
    try {
      Stage stage{leg.end, timed.stages.back().scene};
      const std::vector<double> link_poses = link_poses_at(tree, poses[pose].q);
      hand_over(stage.scene, *handover, tree, link_poses);
      note_distant_grasp(stage.scene, *handover, tree, link_poses, timed);
      timed.stages.push_back(std::move(stage));
    } catch (const Error& error) {
      timed.violations.push_back(
          {.text = formatted("At {}: {}", pose_name(workspace.move, pose), error.what())});
    }
  }
}

}  // namespace kinescope
