#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/dynamics/model.hpp"

// As in Pinocchio, links that are fixed to the world count in none of these.
namespace kinescope::dynamics {

struct Energy {
  Scalar kinetic;
  Scalar potential;  ///< Zero at the world's origin.
};

Energy energy(const Model& model, const Vector& q, const Vector& v);

/// The matrices are 6×n: linear rows first, about the centre of mass, in world axes.
struct Centroidal {
  Vec3 centre;
  Matrix momentum;
  Matrix momentum_rate;
};

Centroidal centroidal(const Model& model, const Vector& q, const Vector& v);

}  // namespace kinescope::dynamics
