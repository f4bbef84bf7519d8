#include "kernels/dynamics/momentum.hpp"

#include "kernels/dynamics/composites.hpp"
#include "kernels/dynamics/kinematics.hpp"

namespace kinescope::dynamics {

Energy energy(const Model& model, const Vector& q, const Vector& v) {
  const std::vector<Transform> poses = body_poses(model, q);
  const std::vector<Spatial> velocities = body_velocities(model, q, v);
  Energy sum;
  for (size_t i = 1; i < velocities.size(); ++i) {
    const Body& body = model.bodies[i];
    const Spatial rate = joint_motion(body.joint, v);
    const Spatial& velocity = velocities[i];
    sum.kinetic += dot(velocity, body.inertia * velocity) + body.rotor_inertia * dot(rate, rate);
    sum.potential += -dot(model.gravity, (poses[i] * body.inertia).first);
  }
  return {0.5 * sum.kinetic, sum.potential};
}

Centroidal centroidal(const Model& model, const Vector& q, const Vector& v) {
  const WorldState state(model, q, v, Vector(v.size()), central_body(model));
  std::vector<Inertia> inertias;
  inertias.reserve(model.bodies.size());
  for (const Body& body : model.bodies) inertias.push_back(body.inertia);
  const std::vector<Composite> composites = composites_of(model, state, inertias);

  const Composite& whole = composites[0];
  const Scalar per_mass = 1 / max(whole.inertia.mass, 1e-30);
  const Vec3 centre = per_mass * whole.inertia.first;
  const Vec3 drift = per_mass * whole.momentum.linear;
  const Transform to_world = inverse(state.bodies[0].pose);
  const auto about_centre = [&](const Spatial& momentum) {
    return parts_of(
        move_force({to_world.rotation}, move_force({.translation = -centre}, momentum)));
  };

  const Matrix both = by_columns(model, 12, [&](const Lane& lane) {
    const auto [motion, rate, carried] = lane.of(state.axes);
    const Composite moved = lane.pick([&](int k) { return composites[model.axes[k].body]; });
    const Spatial momentum = moved.inertia * motion;
    const Inertia inertia_rate{0, moved.momentum.linear, moved.moments_rate};
    return joined(
        {about_centre(momentum), about_centre(moved.inertia * rate + inertia_rate * motion +
                                              Spatial{.angular = cross(momentum.linear, drift)})});
  });
  return {to_world * centre, both.some_rows(0, 6), both.some_rows(6, 6)};
}

}  // namespace kinescope::dynamics
