#include "kernels/optimiser/penalty.hpp"

#include "kernels/dynamics/recording.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope::optimiser {
namespace {

using namespace dynamics;

/// The metres of a collision's margin that a whole torque limit counts as.
constexpr double as_gap = 0.15;

Vector by_position(const Tree& tree, const Vector& q, const Vector& by_velocity) {
  const Vector zeros(q.size());
  Vector slopes = zeros;
  for (size_t i = 0; i < q.size(); ++i) {
    Vector unit = zeros;
    unit[i] = 1;
    const Vector v = tangent_state(tree, q, unit, zeros).v;
    for (size_t k = 0; k < v.size(); ++k) slopes[i] += v[k] * by_velocity[k];
  }
  return slopes;
}

void record(trace::Function& function, const Subject& subject, const Vector& parameters,
            const Tuning& tuning) {
  Recording it(function, subject, parameters, tuning);
  Scalar cost = function.input({"cost"})[0];
  const Vector slopes = it.rates("dcost_dq");
  const Vector per_limit = function.parameters(std::vector<double>(it.freedoms));
  const auto gravity = [&](const Vector& q) {
    return inverse_dynamics(it.model, q, it.zeros, it.zeros);
  };

  const Vector loads = gravity(it.q);
  Vector by_load(it.freedoms);
  Scalar square = 1e-30;
  for (size_t k = 0; k < it.freedoms; ++k) {
    const Scalar over = as_gap * max(abs(loads[k]) * per_limit[k] - easy_load, 0);
    cost += 0.5 * over * over;
    by_load[k] = if_negative(loads[k], -over, over) * as_gap * per_limit[k];
    square += by_load[k] * by_load[k];
  }

  // Gravity's Jacobian is a potential's Hessian. As it is symmetric, one difference gives it all.
  const Scalar step = 0.01 / sqrt(square);
  const auto gravity_after = [&](const Scalar& share) {
    Vector q = it.q;
    for (const int link : subject.tree.independent_joints()) {
      const Joint& joint = subject.tree.links[link].joint;
      if (joint.velocity_count() == 1) q[joint.q_index] += share * by_load[joint.v_index];
    }
    return gravity(q);
  };
  const Vector by_velocity =
      add_scaled(slopes, 0.5 / step, add_scaled(gravity_after(step), -1, gravity_after(-step)));
  function.output({"penalty"}, {cost});
  it.give_positions("slopes", by_position(subject.tree, it.q, by_velocity));
}

}  // namespace

KernelEntry penalty_entry() { return traced_entry({.name = "optimiser-penalty"}, record); }

}  // namespace kinescope::optimiser
