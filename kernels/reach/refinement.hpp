#pragma once

#include "kernels/dynamics/recording.hpp"

namespace kinescope::dynamics {

/// Descends from `q` to the nearby solution, or to the closest that the frame can come from there,
/// in at most `most_steps`. It gives `q`, and `miss`: the distance and the angle that are left.
/// Unless a stop is met or a step fails, the answer is a smooth function of the inputs.
/// A `turn_weight` under 1 makes the orientation give way to the position.
void record_refinement(Recording& it, const Transform& target, const Scalar& most_steps,
                       const Scalar& turn_weight);

}  // namespace kinescope::dynamics
