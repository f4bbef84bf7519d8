#include "kernels/reach/guess.hpp"

#include "kernels/dynamics/factors.hpp"
#include "kernels/dynamics/kinematics.hpp"

namespace kinescope::dynamics {

Guess::Guess(const Model& model, const Chain& chain, const Transform& target, const Scalar& lever,
             Vector wanted)
    : model_(model),
      chain_(chain),
      lever_squared_(lever * lever),
      wanted_(std::move(wanted)),
      q_(chain.clamped(wanted_)) {
  const Transform pose = link_poses(model, q_)[chain.frame];
  const Vec3 shift = target.translation - pose.translation;
  const auto [x, y, z] = target.rotation * pose.rotation.transposed();
  const Scalar trace = x.x + y.y + z.z;
  const Vec3 turn = (0.5 * sqrt(4 / max(1 + trace, 1e-3))) * Vec3{z.y - y.z, x.z - z.x, y.x - x.y};

  error_ = parts_of({shift, turn});
  error_.resize(chain.directions);
  distance_squared_ = dot(shift, shift);
  // The trace has no digits near zero, and the axis none near half a turn.
  if (chain.directions == 6) angle_squared_ = if_negative(trace, 3 - trace, dot(turn, turn));
  cost_ = distance_squared_ + lever_squared_ * angle_squared_;
}

Vector Guess::improved(const Scalar& damping, Vector pull) const {
  const std::vector<Freedom>& freedoms = chain_.freedoms;
  pull.resize(freedoms.size());
  Vector excess(freedoms.size());
  for (size_t k = 0; k < freedoms.size(); ++k) {
    if (const int i = freedoms[k].position; i >= 0) excess[k] = wanted_[i] - q_[i];
  }

  const std::vector<Vector> rows = chain_.jacobian_rows(model_, q_);
  Matrix square{error_.size(), error_.size()};
  Vector rest = error_;
  for (size_t i = 0; i < rest.size(); ++i) {
    Vector free_row = rows[i];
    for (size_t k = 0; k < freedoms.size(); ++k)
      free_row[k] = free_row[k] * if_negative(-excess[k] * excess[k], 0, 1);
    for (size_t j = 0; j <= i; ++j) square(i, j) = dot(free_row, rows[j]);
    square(i, i) += damping * (i < 3 ? 1 : 1 / lever_squared_);
    rest[i] += -dot(free_row, pull);
  }
  const Vector force = Factors(std::move(square)).solve(rest);

  Vector step = std::move(pull);
  for (size_t i = 0; i < force.size(); ++i) step = add_scaled(step, force[i], rows[i]);
  // For a held joint that is the push on its stop. Once it turns inward, the joint is let go.
  for (size_t k = 0; k < freedoms.size(); ++k)
    step[k] = if_negative(step[k] * excess[k], 0, step[k]);
  return chain_.moved(model_, q_, step);
}

Transform transform_of(const Vector& matrix) {
  return {{Vec3::from(matrix, 0), Vec3::from(matrix, 4), Vec3::from(matrix, 8)},
          {matrix[3], matrix[7], matrix[11]}};
}

}  // namespace kinescope::dynamics
