#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/dynamics/spatial_matrix.hpp"

namespace kinescope::dynamics {

/// n×n, by the composite rigid body algorithm. Featherstone, table 6.2.
Matrix mass_matrix(const Model& model, const Vector& q);
Matrix mass_matrix(const Model& model, const Vector& q, const AddedInertia& added);

}  // namespace kinescope::dynamics
