#pragma once

#include "engine/simulation/demos.hpp"

namespace kinescope {

/// A problem for each planner, by its name and in the order of `planner_kinds`. `find_demo` knows
/// them too.
std::span<const Demo> planning_demos();

/// Whether a workspace asks for a plan that its move does not yet hold, and so belongs in the Plan
/// tab.
inline bool poses_planning_problem(const Workspace& workspace) {
  return workspace.planning != PlanningSetup{} && workspace.move.waypoints.empty() &&
         !workspace.log;
}

}  // namespace kinescope
