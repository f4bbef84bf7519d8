#pragma once

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/simulation/controls.hpp"
#include "kernels/simulation/rollout.hpp"

namespace kinescope::dynamics {

/// One robot with its controller, losses, stops and surroundings.
struct Plant {
  const Tree& tree;
  const RolloutForm& form;
  const Controls& controls;
  const Model& believed;  ///< By the controller.
  const Model& actual;
  Method method;
  Scalar gain;
  Vector given_torques;
  std::vector<ExternalWrench> wrenches;

  struct Response {
    Vector a;
    Vector tau;  ///< The motors'.
  };

  /// Whatever is stiff is stepped implicitly, so it depends on the time step.
  Response respond(const Vector& q, const Vector& v, const Scalar& time) const;
};

}  // namespace kinescope::dynamics
