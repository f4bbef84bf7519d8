#pragma once

#include "engine/robot/robot.hpp"
#include "engine/scene/scene.hpp"
#include "engine/sensing/sensor.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope {

/// What a sensor saw, and what its chain made of that. Its pictures are complete.
struct Capture {
  Sensor sensor;
  Placement pose{};             ///< The sensor's, in the world.
  sensor::Picture source{};     ///< A camera's colours, or a lidar's returns.
  sensor::Picture depth{};      ///< Only a camera has one.
  sensor::Picture labels{};     ///< The size of `source`.
  std::vector<bool> carried{};  ///< For each label, whether it is the robot or something it holds.
  double seconds = 0;           ///< That casting took, by the device's clock.
  size_t rays = 0;
  std::vector<sensor::Launch> launches{};

  const sensor::Picture& result() const {
    return launches.empty() ? source : launches.back().output;
  }
};

/// Casts sensors' rays at a robot and a scene, and runs their chains. Any call may compile or build
/// hierarchies, so it is work for a worker: any, but one at a time.
class Rig {
 public:
  explicit Rig(const KernelConfig& config);
  ~Rig();

  /// Sensors see the robot's visuals, or its collision shapes if it has none. Hierarchies are kept
  /// from the last call, so moving things is cheap. `link_poses` are as `link_poses_at` gives them.
  void arrange(const std::shared_ptr<const Robot>& robot, const Scene& scene,
               std::span<const double> link_poses);

  /// Only the rays: there are no launches yet. Throws Error if `check_settings` does.
  Capture cast(const Sensor& sensor);
  /// A user's own image, in place of a camera's. It has no depth and no labels.
  Capture adopt(const Sensor& sensor, const Image& image);
  /// Fills in the launches, by the capture's own sensor, whose name keeps its noise apart from the
  /// others'. Throws Error if `rasters_of` does.
  void process(Capture& capture, unsigned frame);

  const Stream& stream() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kinescope
