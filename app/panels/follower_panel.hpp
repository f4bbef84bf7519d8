#pragma once

#include "app/panels/pen.hpp"

// What the Plan tab shows of MPPI as a live controller.
namespace kinescope {

class Follower;
struct Shot;
class Workbench;

/// Its buttons, its sizes, and the rate that it achieves.
void follower_controls(Workbench& bench, Follower& follower);
/// The last seconds of its distance from the target, its clearance and its cost.
void follower_plots(Workbench& bench, Follower& follower);
/// While it is live, the robot is where it has it.
Shot with_robot_driven(Shot shot, const Follower& follower);
/// The tool's way in its plan and in some of its rollouts, of which the cheapest are the brightest.
void draw_rollouts(const Follower& follower, const Projection& projection);

}  // namespace kinescope
