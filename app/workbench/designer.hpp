#pragma once

#include "app/workbench/study.hpp"
#include "engine/motion/fan.hpp"
#include "engine/motion/reach_cloud.hpp"

namespace kinescope {

/// What the Trajectory tab's controls do, and what it adds to the view. It draws nothing.
class Designer {
 public:
  explicit Designer(Workbench& bench) : bench_(bench) {}

  bool has_gizmo = true;
  bool wants_fan = false;
  bool wants_cloud = false;

  /// Whether the view shows the move, and not a log or a simulation, in a tab that edits it.
  bool is_active() const;
  /// The pose that is being edited: 0 for the start, then the waypoints, then the goal.
  size_t selected() const;
  size_t goal() const { return bench_.workspace.move.waypoints.size() + 1; }
  std::vector<double>& configuration(size_t pose) const;
  /// Also shows it.
  void select(size_t pose);
  /// Takes up an edit, and puts a paused robot at that pose.
  void show(size_t pose);

  // These act on the selected pose.
  /// A copy of it, which comes after it and is then selected.
  void add();
  void add_gripper_move();
  void remove();
  void shift(int way);
  /// Moves on smoothly, as for a drag, or else takes the nearest posture that gets there.
  enum class Posture { kept, free };
  bool reach_for(const Placement& target, Posture posture);

  /// At a waypoint: a release of each object that is held by then, and a grasp of each other one.
  std::vector<Handover> possible_handovers() const;

  // A worker finds the poses for these two, which `follow` then puts after the selected one.
  void pick(const std::string& object);
  /// On that object, or with none straight down.
  void place(const std::optional<std::string>& support);
  bool is_finding_poses() const { return order_ != nullptr; }

  /// At each pose.
  const std::vector<Placement>& tool_poses();
  /// Degrees of freedom of the group that move the tool.
  int tool_freedoms() const;

  /// Brings the fan and the cloud up to date. Each is null unless it is wanted and ready.
  void follow();
  const std::shared_ptr<Fan>& fan() const { return fan_; }
  const std::shared_ptr<ReachCloud>& cloud() const { return cloud_; }

 private:
  struct Order;

  void take_poses();
  template <class Kind>
  std::shared_ptr<Kind> follow(Study<Kind>& study, bool& is_wanted);

  Workbench& bench_;
  std::optional<size_t> selected_;  ///< None is the goal.
  const Robot* robot_ = nullptr;
  std::vector<Placement> tool_poses_;
  std::uint64_t tool_poses_revision_ = 0;
  std::shared_ptr<Order> order_;  ///< Its job shares it.
  Study<Fan> fan_study_;
  Study<ReachCloud> cloud_study_;
  std::shared_ptr<Fan> fan_;
  std::shared_ptr<ReachCloud> cloud_;
};

}  // namespace kinescope
