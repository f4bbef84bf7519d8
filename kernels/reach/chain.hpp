#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::dynamics {

/// A velocity coordinate that moves the frame.
struct Freedom {
  int coordinate = 0;
  int position = -1;  ///< Its place in q, if its joint has no other coordinate.
  Stops stops{};
  bool is_angle = false;
  bool is_periodic = false;  ///< Whether a whole turn more leaves every link where it was.
};

/// The part of a robot that may move the subject's frame. The rest of q is held.
struct Chain {
  explicit Chain(const Subject& subject);

  /// The numbers of q that are the chain's.
  Vector part_of(const Vector& q) const;
  /// q with those replaced.
  Vector merged(Vector q, const Vector& part) const;
  Vector clamped(Vector q) const;
  /// `step` has a number for each freedom.
  Vector moved(const Model& model, const Vector& q, const Vector& step) const;
  /// The step that leads from q toward `goal`.
  Vector gap(const Model& model, const Vector& q, const Vector& goal) const;
  /// The Jacobian's row for each of the six directions, with a number for each freedom.
  std::vector<Vector> jacobian_rows(const Model& model, const Vector& q) const;

  /// The metres that a radian of the frame's turn is worth.
  double lever() const { return std::max(length / 3, 0.1); }

  int frame;
  size_t directions;  ///< Of the frame's motion that count: 6, or 3 for its position only.
  std::vector<Freedom> freedoms;
  std::vector<int> positions;
  double length = 0;  ///< From the first joint to the frame, link by link.
};

Scalar dot(const Vector& a, const Vector& b);
Vector if_negative(const Scalar& test, Vector then, const Vector& otherwise);

}  // namespace kinescope::dynamics
