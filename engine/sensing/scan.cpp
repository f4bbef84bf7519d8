#include "engine/sensing/scan.hpp"

#include "engine/scene/scene_file.hpp"
#include "kernels/rays/sweep.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using sensor::Picture;

std::vector<glm::vec4> points_from_depths(const Capture& capture) {
  if (!capture.depth.buffer)
    throw Error("An image from a file has no depths, so it gives no points.");
  const auto& camera = std::get<rays::Camera>(capture.sensor.optics);
  const double pitch = rays::pixel_pitch(camera, camera.width);
  const Array depths = capture.depth.download();
  std::vector<glm::vec4> points(depths.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const float depth = depths.values<float>()[i];
    const size_t row = i / camera.width, column = i % camera.width;
    const glm::vec3 ray(1, ((camera.width - 1) / 2.0 - column) * pitch,
                        ((camera.height - 1) / 2.0 - row) * pitch);
    if (depth > 0) points[i] = {depth * ray, 1};
  }
  return points;
}

Picture cloud_of(const Picture& result) {
  if (result.raster.content == sensor::Content::cloud) return result;
  const Stream host(Device::cpu);
  const std::array stages{sensor::Stage(sensor::StageKind::beam_strongest),
                          sensor::Stage(sensor::StageKind::point_cloud)};
  return sensor::ChainRunner({}, host)
      .run(Picture::uploaded(host, result.raster, result.download().data()), stages, true, {})
      .back()
      .output;
}

}  // namespace

std::vector<glm::vec4> points_of(const Capture& capture) {
  if (capture.source.raster.content == sensor::Content::image) return points_from_depths(capture);
  const Array cloud = cloud_of(capture.result()).download();
  const auto* first = reinterpret_cast<const glm::vec4*>(cloud.data());
  return {first, first + cloud.size() / 4};
}

SceneObject scan_obstacles(const Capture& capture) {
  std::vector<glm::vec4> points = points_of(capture);
  const Array labels = capture.labels.download();
  const size_t width = capture.source.raster.width, side = capture.source.raster.beam_side;
  // A beam that only grazes the robot would leave a point in mid air beside it.
  for (size_t i = 0; i < labels.size(); ++i) {
    if (capture.carried[labels.values<float>()[i]])
      points[i / width / side * (width / side) + i % width / side].w = 0;
  }
  std::vector<glm::vec3> kept;
  for (const glm::vec4& point : points) {
    if (point.w > 0) kept.emplace_back(capture.pose * glm::dvec3(point));
  }
  if (kept.empty())
    throw Error("{} sees nothing but the robot. Add a scene, or turn it toward one.",
                capture.sensor.name);
  return {.name = capture.sensor.name + " scan", .solids = {cloud_solid(std::move(kept))}};
}

}  // namespace kinescope
