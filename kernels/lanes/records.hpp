#pragma once

namespace kinescope::lanes {

#include "kernels/collision/records.cuh"
// The field's records use those.
#include "kernels/field/records.cuh"

/// A function of the code over lanes.
enum class Query { verdict, motion_verdict, clearance, cost, potential, joint_field, cost_hessian };

}  // namespace kinescope::lanes
