#pragma once

#include "kernels/reach/chain.hpp"

namespace kinescope::dynamics {

/// One guess at the configuration that puts a chain's frame at a target, and the step to the next.
class Guess {
 public:
  /// `wanted` may lie past the stops. Joints that do are held at them. A radian of the
  /// frame's turn counts as `lever` metres.
  Guess(const Model& model, const Chain& chain, const Transform& target, const Scalar& lever,
        Vector wanted);

  const Vector& q() const { return q_; }
  const Scalar& distance_squared() const { return distance_squared_; }
  /// Of the chord 2 sin(θ/2), which near zero is the angle.
  const Scalar& angle_squared() const { return angle_squared_; }
  /// Both in one, in m².
  const Scalar& cost() const { return cost_; }

  /// The next `wanted`, by damped least squares. As far as that leaves the joints free, they also
  /// move by `pull`, which is empty or has a number for each freedom.
  Vector improved(const Scalar& damping, Vector pull = {}) const;

 private:
  const Model& model_;
  const Chain& chain_;
  Scalar lever_squared_;
  Vector wanted_;
  Vector q_;
  Vector error_;  ///< For each of the chain's directions.
  Scalar distance_squared_;
  Scalar angle_squared_;
  Scalar cost_;
};

/// The transform of a 4×4 matrix, given row by row.
Transform transform_of(const Vector& matrix);

}  // namespace kinescope::dynamics
