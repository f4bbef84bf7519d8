#pragma once

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/spatial_matrix.hpp"
#include "kernels/simulation/controls.hpp"
#include "kernels/simulation/rollout.hpp"

namespace kinescope::dynamics {

/// Adds the ground's and a pull's to `forces`. Both are stiff, so they are stepped implicitly,
/// which adds to `added`.
BodyForces feel_surroundings(const Model& model, const RolloutForm& form, const Controls& controls,
                             const Vector& q, const Vector& v, BodyForces forces,
                             AddedInertia& added);

}  // namespace kinescope::dynamics
