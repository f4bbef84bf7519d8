#pragma once

#include "kernels/dynamics/joint.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// A body in world axes, with motions and moments taken at the world's origin.
struct BodyState {
  Transform pose{};
  Spatial velocity{};
  Inertia inertia{};
  std::vector<Axis> axes{};

  /// How fast an axis of its joint changes.
  Spatial rate_of(const Axis& axis) const { return cross_motion(velocity, axis.motion); }
};

/// For each of the model's bodies. What a caller does not use is pruned from its program.
std::vector<BodyState> world_state(const Model& model, const Vector& q, const Vector& v);

}  // namespace kinescope::dynamics
