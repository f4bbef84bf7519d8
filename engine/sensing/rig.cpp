#include "engine/sensing/rig.hpp"

#include "engine/sensing/mounting.hpp"
#include "engine/sensing/things.hpp"
#include "kernels/rays/entries.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/size_class.hpp"
#include "kernels/runtime/timer.hpp"

namespace kinescope {

using sensor::Content;
using sensor::Picture;
using sensor::Raster;

struct Rig::Parts {
  struct Caster {
    std::shared_ptr<rays::Shot> shot;
    std::unique_ptr<Kernel> kernel;
  };

  KernelConfig config;
  Stream stream{config.device, {.name = "sensors"}};
  sensor::ChainRunner chains{config, stream};
  ThingMaker maker{};
  std::shared_ptr<rays::Scenery> scenery{};
  std::vector<double> link_poses{};
  std::vector<bool> carried{};
  /// By kind of optics and size class.
  std::map<std::pair<size_t, size_t>, Caster> casters{};

  /// A new thread's CUDA device is the first, whichever is selected.
  void enter() const {
    if (config.device == Device::cuda) selected_gpu();
  }

  Kernel& aimed(const Optics& optics, const Placement& pose, size_t count) {
    auto& [shot, kernel] = casters[{optics.index(), size_class_of(count)}];
    if (!shot) shot = std::make_shared<rays::Shot>();
    *shot = {scenery, optics, pose};
    config.batch = count;
    if (!kernel) kernel = rays::prepare(shot, config);
    return *kernel;
  }
};

Rig::Rig(const KernelConfig& config) : parts_(std::make_unique<Parts>(config)) {}

Rig::~Rig() = default;

const Stream& Rig::stream() const { return parts_->stream; }

void Rig::arrange(const std::shared_ptr<const Robot>& robot, const Scene& scene,
                  std::span<const double> link_poses) {
  parts_->enter();
  if (!parts_->scenery) parts_->scenery = std::make_shared<rays::Scenery>(stream().device());
  parts_->scenery->arrange(parts_->maker.things_of(robot, scene, link_poses));
  parts_->link_poses.assign(link_poses.begin(), link_poses.end());
  parts_->carried.assign(1 + robot->tree.links.size(), true);
  parts_->carried[0] = false;
  for (const SceneObject& object : scene.objects)
    parts_->carried.push_back(object.holder.has_value());
}

Capture Rig::cast(const Sensor& sensor) {
  parts_->enter();
  check_settings(sensor);
  if (!parts_->scenery) throw Error("A rig must be arranged before it casts rays.");
  const Raster raster = source_of(sensor.optics);
  const auto plane = [&](Content content) {
    return Picture::on(stream(), {content, raster.width, raster.height, 1});
  };
  Capture capture{.sensor = sensor,
                  .pose = world_placement(sensor, parts_->link_poses),
                  .source = Picture::on(stream(), raster),
                  .labels = plane(Content::labels),
                  .carried = parts_->carried,
                  .rays = ray_count(sensor.optics)};
  std::vector<void*> outputs{capture.source.data()};
  if (!sensor.is_lidar()) {
    capture.depth = plane(Content::depth);
    outputs.push_back(capture.depth.data());
  }
  outputs.push_back(capture.labels.data());

  Kernel& kernel = parts_->aimed(sensor.optics, capture.pose, raster.pixels());
  Timer timer(stream());
  timer.start();
  kernel.launch({{}, outputs, raster.pixels(), static_cast<size_t>(raster.width)}, stream());
  timer.stop();
  capture.seconds = timer.seconds();
  return capture;
}

Capture Rig::adopt(const Sensor& sensor, const Image& image) {
  parts_->enter();
  return {.sensor = sensor,
          .source = Picture::uploaded(stream(), {.width = image.width, .height = image.height},
                                      image.rgba.data())};
}

void Rig::process(Capture& capture, unsigned frame) {
  parts_->enter();
  const Sensor& sensor = capture.sensor;
  const unsigned name = std::stoul(digest(sensor.name).substr(0, 8), nullptr, 16);
  capture.launches =
      parts_->chains.run(capture.source, sensor.chain, sensor.is_fused, {sensor.seed, name, frame});
}

}  // namespace kinescope
