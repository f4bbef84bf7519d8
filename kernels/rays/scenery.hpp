#pragma once

#include "kernels/lanes/table_store.hpp"
#include "kernels/rays/model.hpp"

namespace kinescope::rays {

/// Things as one device's rays meet them. A model reaches a GPU once, for as long as it stays.
class Scenery {
 public:
  explicit Scenery(Device device) : device_(device), store_(device) {}

  /// Rays that were cast at the earlier things must be done.
  void arrange(std::span<const Thing> things);

  const SceneryRecord& record() const { return record_; }
  /// On the CPU. An instance's number is its thing's, and so is a primitive's in the user geometry.
  RTCSceneTy* embree_scene() const { return scene_.get(); }

 private:
  Instance instance_of(const Thing& thing, std::vector<PaintRecord>& paints);

  Device device_;
  lanes::TableStore store_;
  SceneryRecord record_{};
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace kinescope::rays
