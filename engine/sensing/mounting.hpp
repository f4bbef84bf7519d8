#pragma once

#include "engine/motion/workspace.hpp"
#include "kernels/sensor/raster.hpp"

// `link_poses` are as `link_poses_at` gives them.
namespace kinescope {

/// "camera-vga", "camera-1080p", "lidar-16", "lidar-64" and "lidar-128", at the world's origin.
std::span<const Sensor> sensor_presets();

/// Stands it in the world, clear of the robot and the scene, where it has a good view of both.
void aim_at_robot(Sensor& sensor, const Workspace& workspace, std::span<const double> link_poses);

Placement world_placement(const Sensor& sensor, std::span<const double> link_poses);

/// What enters its chain.
sensor::Raster source_of(const Optics& optics);

/// In one frame. A camera's even supersampling needs one more a pixel, for its depth.
size_t ray_count(const Optics& optics);

/// Throws Error, naming the sensor and the setting, if its optics or rate are impossible or absurd.
/// It does not look at the chain, which a workspace may hold half built: see `rasters_of`.
void check_settings(const Sensor& sensor);

}  // namespace kinescope
