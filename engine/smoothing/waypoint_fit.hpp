#pragma once

#include "engine/smoothing/knots.hpp"

namespace kinescope::smoothing {

struct WaypointFit {
  std::vector<Waypoint> poses;  ///< As `poses_of` gives them.
  double error = 0;  ///< The furthest that their splines are from a knot, in joint space.
};

/// About the most that a smoothed log's knots still wander, in joint space.
double noise_left(const Knots& knots);

/// The few knots through which a move's splines follow all the others to within `tolerance`, unless
/// that takes more waypoints than a move has. It stops wherever a log all but does.
WaypointFit fit_waypoints(const Workspace& workspace, const Knots& knots, double tolerance);

}  // namespace kinescope::smoothing
