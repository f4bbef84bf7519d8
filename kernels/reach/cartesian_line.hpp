#pragma once

#include "kernels/dynamics/algebra.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope::dynamics {

/// Rates are those of the frame's origin, in world axes.
struct FrameState {
  Transform pose;
  Spatial velocity;
  Spatial acceleration;
};

/// Sample `sample` of `sample_count` along a straight line, turning on the shortest arc. The
/// first is exactly the start and the last exactly the goal.
FrameState cartesian_line(TimeScaling scaling, const Transform& start, const Transform& goal,
                          const Scalar& duration, const Scalar& sample, const Scalar& sample_count);

}  // namespace kinescope::dynamics
