#include "app/panels/follower_panel.hpp"

#include "app/workbench/follower.hpp"

namespace kinescope {

void follower_controls(Workbench& /*bench*/, Follower& /*follower*/) {}

void follower_plots(Workbench& /*bench*/, Follower& /*follower*/) {}

void draw_rollouts(const Follower& /*follower*/, const Projection& /*projection*/) {}

}  // namespace kinescope
