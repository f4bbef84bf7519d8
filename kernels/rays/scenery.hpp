#pragma once

#include "kernels/lanes/table_store.hpp"
#include "kernels/rays/model.hpp"

namespace kinescope::rays {

/// Things as one device's rays meet them. A model reaches a GPU once, for as long as it stays.
class Scenery {
 public:
  explicit Scenery(Device device) : device_(device), store_(device) {}

  /// Rays that were cast at the earlier things must be done.
  void arrange(std::vector<Thing> things);

  const SceneryRecord& record() const { return record_; }
  /// Of the record's coordinates, in the world. It is at the first thing, as f32 would be too
  /// coarse for a robot that is far from the world's own.
  const glm::dvec3& origin() const { return origin_; }
  /// On the CPU. An instance's number is its thing's, and so is a primitive's in the user geometry.
  RTCSceneTy* embree_scene() const { return scene_.get(); }

 private:
  Instance instance_of(const Thing& thing, std::vector<PaintRecord>& paints);

  Device device_;
  lanes::TableStore store_;
  SceneryRecord record_{};
  glm::dvec3 origin_{0};
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace kinescope::rays
