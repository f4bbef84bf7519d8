#pragma once

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/spatial_matrix.hpp"
#include "kernels/simulation/controls.hpp"
#include "kernels/simulation/rollout.hpp"

namespace kinescope::dynamics {

/// The forces of the ground and of a pull. Both are stiff, so they are stepped implicitly, which
/// adds to `added`.
BodyForces feel_surroundings(const Model& model, const RolloutForm& form, const Controls& controls,
                             const Vector& q, const Vector& v, AddedInertia& added);

}  // namespace kinescope::dynamics
