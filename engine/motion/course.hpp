#pragma once

#include "engine/motion/move.hpp"
#include "engine/motion/path.hpp"

namespace kinescope {

/// The part of a move from one stop to the next.
struct Stretch {
  Path::Points poses;
  Route route = Route::joint;

  auto operator<=>(const Stretch&) const = default;
};

/// The start, each waypoint and the goal, in turn. The first and the last are stops.
std::vector<Waypoint> poses_of(const Move& move);
/// "the start", "waypoint 1" or "the goal".
std::string pose_name(const Move& move, size_t pose);

/// A Cartesian line is a stretch of its own.
std::vector<Stretch> stretches_of(const std::vector<Waypoint>& poses);

}  // namespace kinescope
