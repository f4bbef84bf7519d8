#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// Each 6×n: linear rows first, at the link's origin, in world axes.
struct Jacobian {
  Matrix value;
  Matrix rate;
};

Jacobian jacobian(const Model& model, const Vector& q, const Vector& v, int link);

/// Row r × n + j is the derivative of the Jacobian's entry (r, j) by each position.
Matrix pose_hessian(const Model& model, const Vector& q, int link);

}  // namespace kinescope::dynamics
