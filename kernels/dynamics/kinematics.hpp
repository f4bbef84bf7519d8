#pragma once

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// Every link's frame in the world.
std::vector<Transform> link_poses(const Model& model, const Vector& q);

/// One link's frame in the world.
Transform link_pose(const Model& model, const Vector& q, int link);

/// Appends the 4×4 matrix, row by row.
void append_matrix(Vector& values, const Transform& transform);

}  // namespace kinescope::dynamics
