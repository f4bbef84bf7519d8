#pragma once

#include "kernels/dynamics/model.hpp"

// What a caller does not use is pruned from its program.
namespace kinescope::dynamics {

/// Every body's frame in that of `anchor`. Body 0 is the world.
std::vector<Transform> body_poses(const Model& model, const Vector& q, int anchor = 0);

/// Every body's velocity, in its own frame.
std::vector<Spatial> body_velocities(const Model& model, const Vector& q, const Vector& v);

/// Every link's frame in the world.
std::vector<Transform> link_poses(const Model& model, const Vector& q);

/// Appends the 4×4 matrix, row by row.
void append_matrix(Vector& values, const Transform& transform);

}  // namespace kinescope::dynamics
