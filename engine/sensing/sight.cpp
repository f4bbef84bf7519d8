#include "engine/sensing/sight.hpp"

#include "engine/robot/summary.hpp"
#include "engine/sensing/mounting.hpp"
#include "engine/sensing/things.hpp"
#include "kernels/rays/entries.hpp"

namespace kinescope {

std::shared_ptr<const rays::Sight> sight_of(const Workspace& workspace, bool is_lidar) {
  const std::vector<double> poses = link_poses_at(workspace.tree(), workspace.robot->home);
  const auto own = std::ranges::find(workspace.sensors, is_lidar, &Sensor::is_lidar);
  const bool has_own = own != workspace.sensors.end();
  Sensor sensor = has_own
                      ? *own
                      : *std::ranges::find(sensor_presets(),
                                           is_lidar ? "lidar-128" : "camera-1080p", &Sensor::name);
  if (!has_own) aim_at_robot(sensor, workspace, poses);
  check_settings(sensor);
  return std::make_shared<rays::Sight>(
      ThingMaker().things_of(workspace.robot, workspace.scene, poses), sensor.optics,
      world_placement(sensor, poses));
}

}  // namespace kinescope
