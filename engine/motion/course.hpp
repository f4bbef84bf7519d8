#pragma once

#include <string>

#include "engine/motion/move.hpp"
#include "engine/motion/path.hpp"

// A move as a list of poses: the start, each waypoint, and the goal.
namespace kinescope {

std::vector<Waypoint> poses_of(const Move& move);
/// There must be two or more.
void set_poses(Move& move, std::vector<Waypoint> poses);
/// "the start", "waypoint 1" or "the goal".
std::string pose_name(const Move& move, size_t pose);

/// The part of a move from one stop to the next.
struct Stretch {
  Path::Points poses;
  Route route = Route::joint;

  bool operator==(const Stretch&) const = default;
  bool operator<(const Stretch& other) const {
    return std::tie(route, poses) < std::tie(other.route, other.poses);
  }
};

/// Whether the robot is at rest there: at an end, for a pause or a handover, or next to a Cartesian
/// line.
bool stops_at(const std::vector<Waypoint>& poses, size_t pose);
std::vector<Stretch> stretches_of(const std::vector<Waypoint>& poses);

}  // namespace kinescope
