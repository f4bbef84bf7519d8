#pragma once

#include "engine/planning/mppi_controller.hpp"
#include "engine/planning/posing.hpp"

namespace kinescope::planning {

/// MPPI in real time, after a goal and among obstacles that may change at every frame. It takes
/// fewer rollouts than are wanted if those would not fit into one.
class Pursuit {
 public:
  static constexpr double tick = 1.0 / 60;

  /// Does all the compiling.
  Pursuit(const Workspace& workspace, const KernelConfig& config);
  /// The most that it takes. Throws Error if they are out of range.
  static MppiSizes wanted_sizes(const PlanningSetup& setup, Device device);

  /// The places of the tool, or of a pose goal's point, along a rollout.
  struct Trail {
    std::vector<glm::dvec3> points;
    double cost = 0;
  };

  struct Sighting {
    double time = 0;  ///< Since the robot set off.
    std::vector<double> q, goal;
    double distance = 0;  ///< Between those two.
    double clearance = 0;
    std::vector<std::string> touching;  ///< The deepest pair, in order, if any touches.
    std::string remark;                 ///< Why it cannot go to the goal, if that is known.

    Trail plan;
    std::vector<Trail> rollouts;  ///< A few of them, the dearest first.
    MppiSizes sizes;
    double seconds_ahead = 0;
    double frame_seconds = 0;  ///< What all of this took.
  };

  /// The robot begins at the move's start, and again if that, the group or the seed changes.
  Sighting advance(const Workspace& workspace, size_t ticks);
  void restart() { followed_.reset(); }

 private:
  void follow(const Workspace& workspace);
  void reach_for_pose(Workspace workspace);
  void fit_rollouts(double seconds);
  void draw(const Workspace& workspace, const Mppi::Outlook& outlook, Sighting& sighting);

  Device device_;
  MppiController controller_;
  Poser poser_;
  std::optional<Workspace> followed_;
  std::shared_ptr<const World> world_;
  std::vector<double> goal_;
  std::string pose_problem_;
  bool needs_posing_ = false;
  double time_ = 0;
  double affordable_;  ///< Rollouts.

  std::unique_ptr<Kernel> placer_;
  std::pair<int, Placement> placer_is_for_;  ///< A link, and the robot's mounting.
};

}  // namespace kinescope::planning
