#pragma once

#include <span>

#include "kernels/trajectory/joint_line.hpp"

// From q and the first two time derivatives of its numbers, to v and a. They differ for joints with
// several coordinates. A quaternion may have any length but zero, and comes out at unit length.
namespace kinescope::dynamics {

struct Model;

State tangent_state(const Tree& tree, const Vector& q, const Vector& dq, const Vector& ddq);
/// Its v alone, in the model's convention.
Vector tangent_velocity(const Model& model, const Vector& q, const Vector& dq);

/// The same for plain numbers.
class Tangents {
 public:
  explicit Tangents(const Tree& tree);

  void convert(std::span<double> q, std::span<const double> dq, std::span<const double> ddq,
               std::span<double> v, std::span<double> a) const;

 private:
  std::vector<std::pair<int, int>> plain_;  ///< Hinges and sliders, by place in q and in v.
  std::vector<Joint> compound_;
};

/// Gives each quaternion of q the sign that is nearer the one in `before`.
void align_quaternions(const Tree& tree, std::span<const double> before, std::span<double> q);

}  // namespace kinescope::dynamics
