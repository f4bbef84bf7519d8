#pragma once

#include <optional>

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// What the surroundings exert on a link: at its origin, in world axes.
struct ExternalWrench {
  int link = 0;
  Spatial wrench;
};

/// Joint torques that give accelerations `a` at state (q, v): the recursive Newton-Euler algorithm.
Vector inverse_dynamics(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                        const std::optional<ExternalWrench>& external = {});

}  // namespace kinescope::dynamics
