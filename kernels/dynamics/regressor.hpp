#pragma once

#include <functional>

#include "kernels/dynamics/matrix.hpp"

namespace kinescope::dynamics {

/// Y, for which the rigid bodies' torques are Y π. Each moving link has ten columns, in Pinocchio's
/// order: m, m c, and Ixx, Ixy, Iyy, Ixz, Iyz, Izz about its origin, all in its own frame.
/// Each column is put through `finish`, if that is given.
Matrix regressor(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                 const std::function<Vector(const Vector&)>& finish = {});

}  // namespace kinescope::dynamics
