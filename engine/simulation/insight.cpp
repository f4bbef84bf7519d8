#include "engine/simulation/insight.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/pca.hpp>

#include <algorithm>

#include "kernels/dynamics/constants.hpp"
#include "kernels/dynamics/jacobian.hpp"
#include "kernels/dynamics/joint_space.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/mass_matrix.hpp"
#include "kernels/dynamics/momentum.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

Vector numbers(std::span<const double> values) { return {values.begin(), values.end()}; }

/// The one for which axes axesᵀ is that matrix.
glm::dmat3 principal_axes(const glm::dmat3& symmetric) {
  // The solver's tolerance is absolute.
  const double scale = symmetric[0][0] + symmetric[1][1] + symmetric[2][2];
  glm::dvec3 values(0);
  glm::dmat3 axes(0);
  if (!(scale > 0) || glm::findEigenvaluesSymReal(symmetric / scale, values, axes) != 3) return {0};
  for (int k = 0; k < 3; ++k) axes[k] *= std::sqrt(scale * std::max(values[k], 1e-12));
  return axes;
}

}  // namespace

Balance balance_of(const Tree& tree, const RobotState& state) {
  Model model = constant_model(tree);
  const Vector q = numbers(state.q);
  const Vector v = numbers(state.v);
  const Vector zeros(v.size());
  const auto [kinetic, potential] = energy(model, q, v);
  const Centroidal whole = centroidal(model, q, v);
  Balance balance{kinetic.constant(), potential.constant(), constant_of(whole.centre)};
  for (int row = 0; row < 3; ++row) {
    for (size_t k = 0; k < v.size(); ++k) {
      balance.linear_momentum[row] += whole.momentum(row, k).constant() * state.v[k];
      balance.angular_momentum[row] += whole.momentum(3 + row, k).constant() * state.v[k];
    }
  }

  balance.gravity = constants_of(inverse_dynamics(model, q, zeros, zeros));
  model.gravity = {};
  balance.inertial = constants_of(inverse_dynamics(model, q, zeros, numbers(state.a)));
  balance.coriolis = constants_of(inverse_dynamics(model, q, v, zeros));
  for (size_t k = 0; k < v.size(); ++k) {
    balance.external.push_back(state.tau[k] - balance.inertial[k] - balance.coriolis[k] -
                               balance.gravity[k]);
  }
  return balance;
}

JointMatrices joint_matrices(const Tree& tree, const RobotState& state, int tool,
                             const ToolWrench& wrench) {
  const Model model = constant_model(tree);
  const size_t n = model.velocity_count;
  const JointSpace space(model, numbers(state.q), numbers(state.v), numbers(state.a),
                         {{tool, {Vec3::from(wrench.force), Vec3::from(wrench.moment)}}});
  const Matrix all = by_columns(model, 3 * n, [&](const Lane& lane) {
    const auto [by_position, by_velocity] = space.torque_gradient(lane);
    return joined({space.coriolis(lane), by_position, by_velocity});
  });
  const auto part = [&](size_t k) { return constants_of(all.some_rows(k * n, n).values); };
  return {constants_of(mass_matrix(model, numbers(state.q)).values), part(0), part(1), part(2)};
}

Ellipsoid inertia_ellipsoid(const Inertial& inertial) {
  const auto& [mass, centre, inertia] = inertial;
  if (mass == 0) return {centre};
  const glm::dmat3 second_moment =
      glm::dmat3((inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2) - inertia;
  return {centre, principal_axes(second_moment * (5 / mass))};
}

Manipulability manipulability(const Tree& tree, std::span<const double> q, int link) {
  const Model model = constant_model(tree);
  const Matrix map = jacobian(model, numbers(q), Vector(model.velocity_count), link).value;
  glm::dmat3 gram(0);
  for (const int moved : tree.independent_joints()) {
    const Joint& joint = tree.links[moved].joint;
    for (int k = joint.v_index;
         k < joint.v_index + joint.velocity_count() && joint.type != JointType::floating; ++k) {
      const glm::dvec3 column = constant_of(Vec3{map(0, k), map(1, k), map(2, k)});
      gram += glm::outerProduct(column, column);
    }
  }
  const glm::dvec3 origin = constant_of(link_poses(model, numbers(q))[link].translation);
  const glm::dmat3 axes = principal_axes(gram);
  Manipulability result{{origin}, {origin}};
  const auto [shortest, longest] =
      std::minmax({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  for (int k = 0; k < 3 && longest > 0; ++k) {
    result.velocity.axes[k] = axes[k] / longest;
    result.force.axes[k] = axes[k] * (shortest / glm::dot(axes[k], axes[k]));
  }
  return result;
}

}  // namespace kinescope
