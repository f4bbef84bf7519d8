#pragma once

#include "kernels/dynamics/matrix.hpp"

namespace kinescope::dynamics {

/// n×n, by the composite rigid body algorithm. Featherstone, table 6.2.
Matrix mass_matrix(const Model& model, const Vector& q);

}  // namespace kinescope::dynamics
