#include "kernels/cost/costs.hpp"

#include <numbers>

#include "kernels/dynamics/jacobian.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/momentum.hpp"

namespace kinescope::dynamics {
namespace {

/// From 2⁻⁶⁴ to 2⁶³. It is made of plain arithmetic, so both devices give the same bits.
Scalar logarithm(const Scalar& x) {
  Scalar mantissa = 0x1p64 * x;
  Scalar exponent = -64;
  for (int shift = 64; shift > 0; shift /= 2) {
    const Scalar excess = mantissa - std::ldexp(std::numbers::sqrt2, shift - 1);
    mantissa = if_negative(excess, mantissa, std::ldexp(1, -shift) * mantissa);
    exponent = if_negative(excess, exponent, exponent + shift);
  }
  const Scalar ratio = (mantissa - 1) / (mantissa + 1);
  Scalar series;
  for (int k = 9; k >= 0; --k) series = 2.0 / (2 * k + 1) + ratio * ratio * series;
  return std::numbers::ln2 * exponent + ratio * series;
}

/// The shorter way round.
struct RotationVector {
  explicit RotationVector(const Quaternion& turn) {
    const Scalar sine = sqrt(dot(turn.vector, turn.vector) + 1e-30);
    const Scalar cosine = abs(turn.w);
    const Scalar half_angle = atan2(sine, cosine);
    axis = (if_negative(turn.w, -1, 1) / sine) * turn.vector;
    value = (2 * half_angle) * axis;
    bend = 1 - half_angle * cosine / sine;
  }

  /// For a spin in the turned axes: the inverse of the exponential's right Jacobian.
  Vec3 rate(const Vec3& spin) const {
    return spin + 0.5 * cross(value, spin) + bend * cross(axis, cross(axis, spin));
  }

  Vec3 axis, value;
  Scalar bend;
};

void add_compound_error(const Joint& joint, const Vector& q, const Vector& goal, Residual& error) {
  const Transform place = joint_transform(joint, q);
  const int at = joint.quaternion_index();
  std::optional<RotationVector> turn;
  if (joint.has_quaternion())
    turn.emplace(Quaternion::from(goal, at).conjugate() * Quaternion::from(q, at));
  set_joint_motion(joint,
                   {place.translation - joint_transform(joint, goal).translation,
                    turn ? turn->value : Vec3{.z = q[joint.q_index + 2] - goal[joint.q_index + 2]}},
                   error.errors);
  for (const Axis& axis : axes_of(joint)) {
    const auto& [linear, angular] = axis.motion;
    Vector column(error.errors.size());
    set_joint_motion(joint, {place.rotation * linear, turn ? turn->rate(angular) : angular},
                     column);
    error.jacobian.add_to_column(axis.coordinate, column);
  }
}

Vector parts_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

Penalty log_barrier(const Scalar& gap, const Scalar& relaxation) {
  const Scalar joint = max(relaxation, gap);
  const Scalar inverse = 1 / joint;
  const Scalar past = (joint - gap) * (1 / relaxation);
  return {past + 0.5 * past * past - logarithm(joint), -(1 + past) * inverse, inverse * inverse};
}

Residual configuration_error(const Model& model, const Vector& q, const Vector& goal) {
  const size_t freedoms = model.velocity_count;
  Residual error{Vector(freedoms), {freedoms, freedoms}};
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (!joint.independent()) continue;
    if (joint.velocity_count() > 1) {
      add_compound_error(joint, q, goal, error);
      continue;
    }
    error.errors[joint.v_index] = q[joint.q_index] - goal[joint.q_index];
    error.jacobian(joint.v_index, joint.v_index) = 1;
  }
  return error;
}

Residual position_error(const Model& model, const Vector& q, int link, const Vec3& target) {
  return {parts_of(link_poses(model, q)[link].translation - target),
          jacobian(model, q, Vector(model.velocity_count), link).value.some_rows(0, 3)};
}

Residual centre_of_mass_error(const Model& model, const Vector& q, const Vec3& target) {
  const Centroidal whole = centroidal(model, q, Vector(model.velocity_count));
  Scalar mass;
  for (const Body& body : std::span(model.bodies).subspan(1)) mass += body.inertia.mass;
  Matrix rates = whole.momentum.some_rows(0, 3);
  rates.values = scaled(1 / max(mass, 1e-30), rates.values);
  return {parts_of(whole.centre - target), std::move(rates)};
}

void Cost::add(size_t variable, const Penalty& penalty) {
  value += penalty.value;
  gradient[variable] += penalty.slope;
  hessian(variable, variable) += penalty.curvature;
}

void Cost::add(const Residual& residual, const Vector& weights) {
  const Matrix& rates = residual.jacobian;
  for (size_t k = 0; k < rates.rows; ++k) {
    const Penalty penalty = weights[k] * half_square(residual.errors[k]);
    value += penalty.value;
    for (size_t i = 0; i < rates.columns; ++i) {
      if (rates(k, i).is(0.0)) continue;
      gradient[i] += penalty.slope * rates(k, i);
      for (size_t j = i; j < rates.columns; ++j)
        hessian(j, i) = hessian(i, j) += penalty.curvature * rates(k, i) * rates(k, j);
    }
  }
}

Vector Cost::hessian_diagonal() const {
  Vector diagonal(gradient.size());
  for (size_t k = 0; k < diagonal.size(); ++k) diagonal[k] = hessian(k, k);
  return diagonal;
}

}  // namespace kinescope::dynamics
