#include "kernels/rays/entries.hpp"

#include "kernels/runtime/picture.hpp"

namespace kinescope::rays {
namespace {

using ShotFor = std::function<SharedShot(const Subject&, Device)>;

KernelEntry entry_of(bool is_lidar, const ShotFor& shot_for) {
  KernelEntry entry{.name = shot_signature(is_lidar).name,
                    .summary = is_lidar ? "A lidar's rays, against the robot and the scene"
                                        : "A camera's rays, against the robot and the scene",
                    .family = Family::rays,
                    .error_growth = 100};
  entry.signature = [=](const Subject&) { return shot_signature(is_lidar); };
  entry.knobs = [](const KernelConfig& config) -> std::vector<Knob> {
    if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
    return {block_x_knob({32, 64, 128, 256}), registers_knob({0, 40, 48, 56, 64, 80})};
  };
  entry.default_tuning = [](const Subject&, const KernelConfig& config) {
    return Tuning{.block_x = 128, .threads = config.most_threads()};
  };
  entry.cuda_source = [=](const Subject&, const KernelConfig& config) {
    return cuda_source(is_lidar, for_pictures(config));
  };
  entry.build = [=](const Subject& subject, const KernelConfig& config) {
    const auto make = config.device == Device::cuda ? make_gpu_kernel : make_cpu_kernel;
    return make(shot_for(subject, config.device), for_pictures(config));
  };
  return entry;
}

/// For a subject that has none: a tent of triangles, a ball and a box, on a floor.
Sight sample_sight(bool is_lidar) {
  const auto tent =
      std::make_shared<Model>(Surface{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}},
                                      {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}});
  const auto at = [](double x, double y) {
    return Placement{rotation_from_rpy({0, 0, y}), {x, y, 0}};
  };
  Sight sight{.things = {{.solid = {Form::plane}, .label = 1},
                         {{Form::mesh, at(2, 0.3)}, tent, {0.9, 0.5, 0.2}, 2},
                         {.solid = {.placement = at(3, -1), .radius = 0.8}, .label = 3},
                         {.solid = {Form::box, at(-2, 1), {1, 2, 3}}, .label = 4}},
              .pose = {rotation_from_rpy({0, 0.2, 0}), {0, 0, 0.6}}};
  if (is_lidar) sight.optics = Lidar{};
  return sight;
}

}  // namespace

std::vector<KernelEntry> ray_entries() {
  std::vector<KernelEntry> entries;
  for (const bool is_lidar : {false, true}) {
    entries.push_back(entry_of(is_lidar, [=](const Subject& subject, Device device) {
      const Sight sight = subject.sight ? *subject.sight : sample_sight(is_lidar);
      const auto scenery = std::make_shared<Scenery>(device);
      scenery->arrange(sight.things);
      return std::make_shared<Shot>(scenery, sight.optics, sight.pose);
    }));
  }
  return entries;
}

std::unique_ptr<Kernel> prepare(const SharedShot& shot, const KernelConfig& config) {
  const Tree no_robot;
  return entry_of(shot->is_lidar(), [=](const Subject&, Device) { return shot; })
      .prepare({no_robot}, for_pictures(config));
}

}  // namespace kinescope::rays
