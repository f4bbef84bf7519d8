#include "kernels/rays/shot.hpp"

#include "kernels/collision/shape_record.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/sensor/raster.hpp"

namespace kinescope::rays {

ShotRecord Shot::record(const Arguments& arguments) const {
  if (arguments.count > sensor::most_pixels)
    throw Error("A sensor may have {} rays, not {}.", sensor::most_pixels, arguments.count);
  ShotRecord record{
      .scenery = scenery->record(),
      .pose = lanes::frame_of<float>({pose.rotation, pose.translation - scenery->origin()}),
      .width = static_cast<int>(arguments.samples),
      .height = static_cast<int>(arguments.count / arguments.samples)};
  std::visit(
      [&](const auto& limits) {
        record.near_limit = std::abs(limits.near);
        record.far_limit = limits.far;
      },
      optics);
  if (const auto* camera = std::get_if<Camera>(&optics)) {
    record.side = camera->supersampling;
    record.pitch = pixel_pitch(*camera, record.width);
    return record;
  }
  const auto& lidar = std::get<Lidar>(optics);
  record.side = lidar.beam_side();
  record.pitch = 2 * std::tan(lidar.divergence / 2) / record.side;
  record.sweep = sweep_of(lidar.fan, record.width / record.side, record.height / record.side);
  return record;
}

Signature shot_signature(bool is_lidar) {
  // The devices may disagree on which side of an edge a ray passes.
  const auto port = [](const char* name, std::vector<size_t> shape,
                       Precision storage = Precision::f32) {
    return Port{
        .name = name, .shape = std::move(shape), .singular_share = 0.02, .storage = storage};
  };
  Signature signature{.name = is_lidar ? "lidar" : "camera", .operations = 500, .is_picture = true};
  if (is_lidar) {
    signature.outputs = {port("returns", {2}), port("labels", {})};
  } else {
    signature.outputs = {port("colour", {4}, Precision::u8), port("depth", {}), port("labels", {})};
  }
  return signature;
}

}  // namespace kinescope::rays
