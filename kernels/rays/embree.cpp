#include "kernels/rays/embree.hpp"

#include <glm/geometric.hpp>

#include "kernels/runtime/error.hpp"

namespace kinescope::rays {

RTCDevice embree_device() {
  static RTCDeviceTy* const device = rtcNewDevice(nullptr);
  if (device == nullptr)
    throw Error("Embree could not start: {}", rtcGetDeviceLastErrorMessage(nullptr));
  return device;
}

void check_embree() {
  if (const RTCError error = rtcGetDeviceError(embree_device()); error != RTC_ERROR_NONE)
    throw Error("Embree failed: {}.", rtcGetErrorString(error));
}

std::shared_ptr<RTCSceneTy> new_embree_scene() {
  std::shared_ptr<RTCSceneTy> scene(rtcNewScene(embree_device()), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
  return scene;
}

void attach(RTCScene scene, RTCGeometry geometry, unsigned number) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene, geometry, number);
  rtcReleaseGeometry(geometry);
}

RTCBuildPrimitive padded_box(const Extent& extent, unsigned number) {
  const glm::dvec3 half =
      extent.half + 1e-6 * (glm::length(extent.centre) + glm::length(extent.half));
  const glm::vec3 low = extent.centre - half, high = extent.centre + half;
  return {low.x, low.y, low.z, 0, high.x, high.y, high.z, number};
}

}  // namespace kinescope::rays
