#pragma once

#include <embree4/rtcore.h>

#include <memory>

#include "kernels/collision/extent.hpp"

namespace kinescope::rays {

RTCDevice embree_device();

/// Throws Error if a call of Embree's on this thread has failed since the last check.
void check_embree();

std::shared_ptr<RTCSceneTy> new_embree_scene();

/// Commits a geometry and gives it to the scene.
void attach(RTCScene scene, RTCGeometry geometry, unsigned number);

/// Builds the scene, with a user geometry of that number whose elements are in those boxes.
void commit_with_boxes(RTCScene scene, std::span<const RTCBuildPrimitive> boxes, unsigned number);

/// A little larger than the extent, so that no rounding can lose what is inside.
RTCBuildPrimitive padded_box(const Extent& extent, unsigned number);

}  // namespace kinescope::rays
