#pragma once

#include "kernels/trajectory/joint_line.hpp"

namespace kinescope::dynamics {

/// Sample `sample` of `sample_count`, evenly spaced in time, along the cubic spline that passes
/// through each row of `waypoints` and is at rest at both ends. `durations` are of its pieces.
State joint_spline(const Tree& tree, Vector waypoints, const Vector& durations,
                   const Scalar& sample, const Scalar& sample_count);

}  // namespace kinescope::dynamics
