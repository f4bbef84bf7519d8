#pragma once

#include "kernels/dynamics/algebra.hpp"
#include "kernels/dynamics/tree.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope::dynamics {

struct State {
  Vector q, v, a;
};

/// Sample `sample` of `sample_count` along a straight line in joint space, rotations taking the
/// shortest arc. The first is exactly the start and the last exactly the goal, although a goal's
/// quaternions take the sign that is nearer the start's.
State joint_line(const Tree& tree, TimeScaling scaling, const Vector& start, const Vector& goal,
                 const Scalar& duration, const Scalar& sample, const Scalar& sample_count);

/// On the same line, at a steady speed that takes unit time.
State steady_line(const Tree& tree, const Vector& start, const Vector& goal, const Scalar& time);

}  // namespace kinescope::dynamics
