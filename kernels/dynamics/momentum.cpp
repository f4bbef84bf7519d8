#include "kernels/dynamics/momentum.hpp"

#include <array>

#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {
namespace {

/// A body and all beyond it. B is its Coriolis factor: B v = v ×* I v, and B + Bᵀ is the rate of I.
struct Composite {
  Inertia inertia{};
  std::array<Spatial, 3> columns{};  ///< B's for a turn. Those for a shift are zero.

  Spatial coriolis(const Spatial& motion) const {
    const Vec3& turn = motion.angular;
    return turn.x * columns[0] + turn.y * columns[1] + turn.z * columns[2];
  }

  Spatial coriolis_transposed(const Spatial& motion) const {
    return {.angular = {dot(columns[0], motion), dot(columns[1], motion), dot(columns[2], motion)}};
  }
};

std::vector<Composite> composites_of(const Model& model, const std::vector<BodyState>& states) {
  const std::array<Spatial, 3> turns{
      {{.angular = {1, 0, 0}}, {.angular = {0, 1, 0}}, {.angular = {0, 0, 1}}}};
  std::vector<Composite> composites(states.size());
  for (size_t i = states.size() - 1; i > 0; --i) {
    const auto& [pose, velocity, inertia, axes] = states[i];
    Composite& own = composites[i];
    Composite& parent = composites[model.bodies[i].parent];
    own.inertia = own.inertia + inertia;
    parent.inertia = parent.inertia + own.inertia;
    for (size_t k = 0; k < 3; ++k) {
      const Spatial twice = cross_force(velocity, inertia * turns[k]) +
                            cross_force(turns[k], inertia * velocity) +
                            inertia * cross_motion(turns[k], velocity);
      own.columns[k] = own.columns[k] + 0.5 * twice;
      parent.columns[k] = parent.columns[k] + own.columns[k];
    }
  }
  return composites;
}

}  // namespace

Energy energy(const Model& model, const Vector& q, const Vector& v) {
  const std::vector<BodyState> states = world_state(model, q, v);
  Energy sum;
  for (size_t i = 1; i < states.size(); ++i) {
    const Body& body = model.bodies[i];
    const Mat3 inward = states[i].pose.rotation.transposed();
    const Spatial at_body =
        move_motion({.translation = -states[i].pose.translation}, states[i].velocity);
    const Spatial velocity{inward * at_body.linear, inward * at_body.angular};
    const Spatial rate = joint_motion(body.joint, v);
    sum.kinetic += dot(velocity, body.inertia * velocity) + body.rotor_inertia * dot(rate, rate);
    sum.potential += -dot(model.gravity, states[i].inertia.first);
  }
  return {0.5 * sum.kinetic, sum.potential};
}

Centroidal centroidal(const Model& model, const Vector& q, const Vector& v) {
  const std::vector<BodyState> states = world_state(model, q, v);
  const std::vector<Composite> composites = composites_of(model, states);
  const Scalar per_mass = 1 / composites[0].inertia.mass;
  Vec3 drift;
  for (const BodyState& state : states) drift = drift + (state.inertia * state.velocity).linear;
  drift = per_mass * drift;

  Centroidal result{per_mass * composites[0].inertia.first, Matrix(6, model.velocity_count),
                    Matrix(6, model.velocity_count)};
  const Transform to_centre{.translation = -result.centre};
  for (size_t i = 1; i < states.size(); ++i) {
    const Composite& moved = composites[i];
    for (const Axis& axis : states[i].axes) {
      const Spatial momentum = moved.inertia * axis.motion;
      const Spatial rate = moved.inertia * states[i].rate_of(axis) + moved.coriolis(axis.motion) +
                           moved.coriolis_transposed(axis.motion);
      result.momentum.add_to_column(axis.coordinate, move_force(to_centre, momentum));
      result.momentum_rate.add_to_column(
          axis.coordinate,
          move_force(to_centre, rate) + Spatial{.angular = cross(momentum.linear, drift)});
    }
  }
  return result;
}

Matrix coriolis_matrix(const Model& model, const Vector& q, const Vector& v) {
  const std::vector<BodyState> states = world_state(model, q, v);
  const std::vector<Composite> composites = composites_of(model, states);
  Matrix coriolis(model.velocity_count, model.velocity_count);
  for (size_t i = 1; i < states.size(); ++i) {
    const Composite& moved = composites[i];
    for (const Axis& axis : states[i].axes) {
      const Spatial force = moved.inertia * states[i].rate_of(axis) + moved.coriolis(axis.motion);
      const Spatial momentum = moved.inertia * axis.motion;
      const Spatial coupling = moved.coriolis_transposed(axis.motion);
      for (size_t j = i; j > 0; j = model.bodies[j].parent) {
        for (const Axis& above : states[j].axes) {
          coriolis(above.coordinate, axis.coordinate) += dot(above.motion, force);
          if (j == i) continue;
          coriolis(axis.coordinate, above.coordinate) +=
              dot(states[j].rate_of(above), momentum) + dot(above.motion, coupling);
        }
      }
    }
  }
  return coriolis;
}

}  // namespace kinescope::dynamics
