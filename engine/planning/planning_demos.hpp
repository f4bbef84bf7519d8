#pragma once

#include "engine/simulation/demos.hpp"
#include "engine/workspace/view.hpp"

namespace kinescope {

/// A problem for each planner, by its name and in the order of `planner_kinds`. `find_demo` knows
/// them too.
std::span<const Demo> planning_demos();
/// It looks into the cage and the shelf, and has both ends of each demo in sight.
inline constexpr Viewpoint planning_demo_camera{{0.28F, 0.22F, 0.26F}, 2.7F, -0.5F, 0.36F};

/// Whether a workspace asks for a plan that its move does not yet hold, and so belongs in the Plan
/// tab.
inline bool poses_planning_problem(const Workspace& workspace) {
  return workspace.planning != PlanningSetup{} && workspace.move.waypoints.empty() &&
         !workspace.log;
}

}  // namespace kinescope
