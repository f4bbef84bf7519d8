#pragma once

#include <embree4/rtcore.h>

#include <memory>

#include "kernels/collision/extent.hpp"

namespace kinescope::rays {

RTCDevice embree_device();

/// Throws Error if a call of Embree's on this thread has failed since the last check.
void check_embree();

/// It is watertight.
std::shared_ptr<RTCSceneTy> new_embree_scene();

/// Commits a geometry and gives it to the scene.
void attach(RTCScene scene, RTCGeometry geometry, unsigned number);

/// A little larger than the extent, so that no rounding can lose what is inside.
RTCBuildPrimitive padded_box(const Extent& extent, unsigned number);

}  // namespace kinescope::rays
