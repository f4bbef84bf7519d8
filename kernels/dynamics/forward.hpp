#pragma once

#include "kernels/dynamics/joint_space.hpp"
#include "kernels/dynamics/recording.hpp"

namespace kinescope::dynamics {

/// The inputs of forward dynamics, and its answer.
struct Forward {
  Recording& it;
  Vector v = it.rates("v");
  Vector tau = it.rates("tau");
  std::vector<ExternalWrench> wrenches = it.wrenches();
  Vector spare = add_scaled(
      tau, -1,
      inverse_dynamics(it.model, it.q, v, it.zeros, body_forces(it.model, it.q, wrenches)));
  InverseMass mass = it.inverse_mass();
  Vector a = mass.solve(spare);
};

/// A column of each derivative of the accelerations: ∂a = −M⁻¹ ∂tau, with tau taken at the answer.
struct ForwardGradient : Forward {
  explicit ForwardGradient(Recording& recording) : Forward{recording} {
    mass.prepare_for_columns();
  }

  JointSpace::Gradient columns(const Lane& lane) const {
    const auto [by_position, by_velocity] = space.torque_gradient(lane);
    return {mass.solve(scaled(-1, by_position)), mass.solve(scaled(-1, by_velocity))};
  }

  JointSpace space{it.model, it.q, v, a, wrenches};
};

}  // namespace kinescope::dynamics
