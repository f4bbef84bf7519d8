#pragma once

#include "app/panels/pen.hpp"

// What the Plan tab shows of MPPI as a live controller.
namespace kinescope {

class Follower;
class Workbench;

/// Its buttons, its sizes, and the rate that it achieves.
void follower_controls(Workbench& bench, Follower& follower);
/// The last seconds of its distance from the target, its clearance and its cost.
void follower_plots(Workbench& bench, Follower& follower);
/// The tool's way in some of its rollouts, coloured by cost. Nothing unless it has been started.
void draw_rollouts(const Follower& follower, const Projection& projection);

}  // namespace kinescope
