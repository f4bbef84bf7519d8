#pragma once

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// RolloutControls, as uniforms.
struct Controls {
  /// `parameters` stand for rollout_parameters.
  Controls(const Model& model, const Vector& parameters);

  Scalar step, time, duration, stop_damping, contact_stiffness, ground_friction, pull_stiffness;
  Vector start, goal, velocity, acceleration, stiffness, damping, free_inertia;
  Vector is_held;   ///< One for the body that is pulled, and zero for the others.
  Vec3 held_point;  ///< In that body's frame.
  Vec3 pull_target;
  Vec3 payload_centre;
  Spatial tool_wrench;
};

}  // namespace kinescope::dynamics
