#pragma once

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// What the surroundings exert on a link: at its origin, in world axes.
struct ExternalWrench {
  int link = 0;
  Spatial wrench;
};

/// What the surroundings exert on each body, in its own frame. Empty is nothing.
using BodyForces = std::vector<Spatial>;

BodyForces body_forces(const Model& model, const Vector& q,
                       const std::vector<ExternalWrench>& wrenches);

/// Joint torques that give accelerations `a` at state (q, v): the recursive Newton-Euler algorithm.
Vector inverse_dynamics(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                        BodyForces external = {});

}  // namespace kinescope::dynamics
