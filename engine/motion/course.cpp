#include "engine/motion/course.hpp"

namespace kinescope {

std::vector<Waypoint> poses_of(const Move& move) {
  std::vector<Waypoint> poses{{move.start}};
  poses.insert(poses.end(), move.waypoints.begin(), move.waypoints.end());
  poses.emplace_back(move.goal, move.route);
  return poses;
}

void set_poses(Move& move, std::vector<Waypoint> poses) {
  move.start = std::move(poses.front().q);
  move.goal = std::move(poses.back().q);
  move.route = poses.back().route;
  move.waypoints.assign(poses.begin() + 1, poses.end() - 1);
}

std::string pose_name(const Move& move, size_t pose) {
  if (pose == 0) return "the start";
  return pose > move.waypoints.size() ? "the goal" : "waypoint " + std::to_string(pose);
}

bool stops_at(const std::vector<Waypoint>& poses, size_t pose) {
  return pose == 0 || pose + 1 == poses.size() || poses[pose].pause || poses[pose].handover ||
         poses[pose].route == Route::cartesian || poses[pose + 1].route == Route::cartesian;
}

std::vector<Stretch> stretches_of(const std::vector<Waypoint>& poses) {
  std::vector<Stretch> stretches;
  for (size_t i = 1; i < poses.size(); ++i) {
    if (stops_at(poses, i - 1)) stretches.push_back({{poses[i - 1].q}, poses[i].route});
    stretches.back().poses.push_back(poses[i].q);
  }
  return stretches;
}

}  // namespace kinescope
