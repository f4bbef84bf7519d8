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
  return {rtcNewScene(embree_device()), rtcReleaseScene};
}

void attach(RTCScene scene, RTCGeometry geometry, unsigned number) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene, geometry, number);
  rtcReleaseGeometry(geometry);
}

void commit_with_boxes(RTCScene scene, std::span<const RTCBuildPrimitive> boxes, unsigned number) {
  RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, boxes.size());
  rtcSetGeometryUserData(geometry, &boxes);
  const auto give_box = [](const RTCBoundsFunctionArguments* asked) {
    const RTCBuildPrimitive& box =
        (*static_cast<decltype(boxes)*>(asked->geometryUserPtr))[asked->primID];
    *asked->bounds_o = {box.lower_x, box.lower_y, box.lower_z, 0,
                        box.upper_x, box.upper_y, box.upper_z, 0};
  };
  rtcSetGeometryBoundsFunction(geometry, give_box, nullptr);
  attach(scene, geometry, number);
  rtcCommitScene(scene);
  check_embree();
}

RTCBuildPrimitive padded_box(const Extent& extent, unsigned number) {
  const glm::dvec3 half =
      extent.half + 1e-6 * (glm::length(extent.centre) + glm::length(extent.half));
  const glm::vec3 low = extent.centre - half, high = extent.centre + half;
  return {low.x, low.y, low.z, 0, high.x, high.y, high.z, number};
}

}  // namespace kinescope::rays
