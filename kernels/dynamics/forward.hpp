#pragma once

#include "kernels/dynamics/joint_space.hpp"
#include "kernels/dynamics/recording.hpp"

namespace kinescope::dynamics {

/// The inputs of forward dynamics, and its answer.
struct Forward {
  Recording& it;
  Vector q = it.q;
  Vector v = it.rates("v");
  Vector tau = it.rates("tau");
  std::vector<ExternalWrench> wrenches = it.wrenches();
  Vector spare = add_scaled(
      tau, -1, inverse_dynamics(it.model, q, v, it.zeros, body_forces(it.model, q, wrenches)));
  InverseMass mass{it.model, q, it.method};
  Vector a = mass.solve(spare);
};

/// A column of each derivative of the accelerations: ∂a = −M⁻¹ ∂tau, with tau taken at the answer.
struct ForwardGradient : Forward {
  /// It takes what Forward does: the recording, and any of the members that follow.
  explicit ForwardGradient(Recording& recording, const auto&... given)
      : Forward{recording, given...} {
    mass.prepare_for_columns();
  }

  JointSpace::Gradient columns(const Lane& lane) const {
    const auto [by_position, by_velocity] = space.torque_gradient(lane);
    return {mass.solve(scaled(-1, by_position)), mass.solve(scaled(-1, by_velocity))};
  }

  JointSpace space{it.model, q, v, a, wrenches};
};

}  // namespace kinescope::dynamics
