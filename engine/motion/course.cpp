#include "engine/motion/course.hpp"

namespace kinescope {

std::vector<Waypoint> poses_of(const Move& move) {
  std::vector<Waypoint> poses{{move.start, Route::joint, 0}};
  poses.insert(poses.end(), move.waypoints.begin(), move.waypoints.end());
  poses.push_back({move.goal, move.route, 0});
  return poses;
}

std::string pose_name(const Move& move, size_t pose) {
  if (pose == 0) return "the start";
  return pose > move.waypoints.size() ? "the goal" : "waypoint " + std::to_string(pose);
}

std::vector<Stretch> stretches_of(const std::vector<Waypoint>& poses) {
  std::vector<Stretch> stretches;
  for (size_t i = 1; i < poses.size(); ++i) {
    const Waypoint& before = poses[i - 1];
    if (before.pause || before.route == Route::cartesian || poses[i].route == Route::cartesian)
      stretches.push_back({{before.q}, poses[i].route});
    stretches.back().poses.push_back(poses[i].q);
  }
  return stretches;
}

}  // namespace kinescope
