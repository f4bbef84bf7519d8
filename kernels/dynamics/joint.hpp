#pragma once

#include "kernels/dynamics/algebra.hpp"
#include "kernels/dynamics/tree.hpp"

// All that the algorithms need to know about kinds of joint. Frames have the joint's axis along z.

namespace kinescope::dynamics {

/// The child's frame in the frame that it has with the joint at zero.
Transform joint_transform(const Joint& joint, const Vector& q);

/// The child's velocity relative to its parent, in its own frame: S v.
Spatial joint_motion(const Joint& joint, const Vector& v);

/// The motion for a unit rate of one velocity coordinate: a column of S.
struct Axis {
  int coordinate = 0;
  Spatial motion;
  int body = 0;  ///< The one that it moves, if it is a model's.
};
std::vector<Axis> axes_of(const Joint& joint);

/// Adds the part of a force on the child that the joint's coordinates feel: tau += Sᵀ f.
void add_joint_force(const Joint& joint, const Spatial& force, Vector& tau);

/// Writes the coordinates of an independent joint that give `motion`.
void set_joint_motion(const Joint& joint, const Spatial& motion, Vector& v);

}  // namespace kinescope::dynamics
