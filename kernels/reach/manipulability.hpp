#pragma once

#include "kernels/reach/chain.hpp"

namespace kinescope::dynamics {

/// Yoshikawa's measure, √det(J Jᵀ). For a chain that cannot move its frame in six directions it is
/// that of the frame's origin, in as many directions as that has.
Scalar manipulability(const Subject& subject, const Model& model, const Vector& q);

}  // namespace kinescope::dynamics
