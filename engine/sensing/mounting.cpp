#include "engine/sensing/mounting.hpp"

#include <glm/trigonometric.hpp>

#include "engine/scene/editing.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using sensor::StageKind;

Sensor camera(const char* name, int width, int height, double degrees) {
  return {.name = name,
          .optics = rays::Camera{width, height, glm::radians(degrees)},
          .chain = {sensor::Stage(StageKind::pixel_noise)}};
}

Sensor lidar(const char* name, int channels, int columns, double degrees) {
  const double half = glm::radians(degrees / 2);
  return {.name = name,
          .optics = rays::Lidar{channels, columns, {.lowest = -half, .highest = half}},
          .rate = 10,
          .chain = {sensor::Stage(StageKind::beam_strongest), sensor::Stage(StageKind::lidar_clip),
                    sensor::Stage(StageKind::point_cloud), sensor::Stage(StageKind::lidar_noise)}};
}

void check_range(const char* name, double value, double least, double most, const char* unit = "") {
  if (value >= least && value <= most) return;
  throw Error("Its {} is {:g}{}, and must be from {:g} to {:g}{}.", name, value, unit, least, most,
              unit);
}

void check_angle(const char* name, double angle, double least, double most) {
  // Files give limits such as a whole turn to a few digits.
  check_range(name, std::round(glm::degrees(angle) * 100) / 100, least, most, " degrees");
}

void check_reach(double near, double far) {
  check_range("near limit", near, 0, 1e5, " m");
  check_range("far limit", far, near + 1e-3, 1e5, " m");
}

void check_optics(const rays::Camera& camera) {
  check_range("width", camera.width, 1, 16384);
  check_range("height", camera.height, 1, 16384);
  check_angle("field of view", camera.field_of_view, 0.1, 179);
  check_range("supersampling", camera.supersampling, 1, 8);
  check_reach(camera.near, camera.far);
}

void check_optics(const rays::Lidar& lidar) {
  check_range("number of channels", lidar.channels, 1, 4096);
  check_range("number of columns", lidar.columns, 1, 65536);
  check_angle("horizontal field of view", lidar.fan.across, 0.1, 360);
  check_angle("lowest elevation", lidar.fan.lowest, -90, 90);
  check_angle("highest elevation", lidar.fan.highest, glm::degrees(lidar.fan.lowest) - 0.01, 90);
  check_angle("divergence", lidar.divergence, 0, 10);
  check_range("beam radius", lidar.beam_radius, 1, 5);
  check_reach(lidar.near, lidar.far);
}

}  // namespace

std::span<const Sensor> sensor_presets() {
  static const std::vector presets{camera("camera-vga", 640, 480, 60),
                                   camera("camera-1080p", 1920, 1080, 70),
                                   lidar("lidar-16", 16, 1800, 30), lidar("lidar-64", 64, 1024, 45),
                                   lidar("lidar-128", 128, 2048, 45)};
  return presets;
}

void aim_at_robot(Sensor& sensor, const Workspace& workspace, std::span<const double> link_poses) {
  Bounds bounds = visual_bounds(*workspace.robot, link_poses);
  for (int link = 0; link < std::ssize(workspace.robot->tree.links); ++link)
    bounds.include(placement_in(link_poses, link).translation);
  // A floor or a far wall must not push the sensor away until the robot is a speck.
  const glm::dvec3 middle = (bounds.low + bounds.high) / 2.0;
  const double reach = std::max(1.2 * glm::distance(bounds.low, bounds.high), 0.1);
  for (const SceneObject& object : workspace.scene.objects) {
    if (has_plane(object)) continue;
    const auto [low, high] = bounds_of(object, world_placement(object, link_poses));
    for (const glm::dvec3& corner : {low, high})
      bounds.include(glm::clamp(corner, middle - reach, middle + reach));
  }

  const auto* camera = std::get_if<rays::Camera>(&sensor.optics);
  const auto* lidar = std::get_if<rays::Lidar>(&sensor.optics);
  const double half_view = camera ? std::atan(std::tan(camera->field_of_view / 2) *
                                              std::min(1.0, 1.0 * camera->height / camera->width))
                                  : (lidar->fan.highest - lidar->fan.lowest) / 2;
  const double radius = std::max(glm::distance(bounds.low, bounds.high) / 2, 0.1);
  const double distance = radius * std::clamp(0.8 / std::sin(half_view), 1.2, 4.0);
  // From the robot's right, as scenes stand in front of it and open towards it.
  sensor.link.reset();
  sensor.placement.rotation = rotation_from_rpy({0, 0.35, 1.15});
  sensor.placement.translation =
      (bounds.low + bounds.high) / 2.0 - distance * sensor.placement.rotation[0];
}

Placement world_placement(const Sensor& sensor, std::span<const double> link_poses) {
  return sensor.link ? placement_in(link_poses, *sensor.link) * sensor.placement : sensor.placement;
}

sensor::Raster source_of(const Optics& optics) {
  if (const auto* camera = std::get_if<rays::Camera>(&optics))
    return {.width = camera->width, .height = camera->height};
  const auto& lidar = std::get<rays::Lidar>(optics);
  const int side = lidar.beam_side();
  return {sensor::Content::returns,
          lidar.columns * side,
          lidar.channels * side,
          2,
          false,
          side,
          lidar.fan};
}

size_t ray_count(const Optics& optics) {
  const auto* camera = std::get_if<rays::Camera>(&optics);
  return source_of(optics).pixels() *
         (camera ? camera->supersampling * camera->supersampling | 1 : 1);
}

void check_settings(const Sensor& sensor) {
  try {
    std::visit([](const auto& optics) { check_optics(optics); }, sensor.optics);
    check_range("number of rays", ray_count(sensor.optics), 1, sensor::most_pixels);
    check_range("rate", sensor.rate, 0.01, 1000, " Hz");
  } catch (const Error& error) {
    throw Error("Sensor '{}' is not possible. {}", sensor.name, error.what());
  }
}

}  // namespace kinescope
