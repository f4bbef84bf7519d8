#include "kernels/simulation/surroundings.hpp"

#include "kernels/dynamics/kinematics.hpp"

namespace kinescope::dynamics {
namespace {

/// The ground pushes nothing away faster than this, in m/s.
constexpr double most_rebound = 0.2;
/// Below this speed, friction acts as a damper.
constexpr double creep = 5e-4;
/// A pull's damping for each unit of its stiffness, in seconds.
constexpr double pull_lag = 0.08;

/// One body, in its own frame.
struct Touched {
  const Transform& pose;
  const Spatial& velocity;
  Spatial& force;
  SpatialMatrix& added;

  Vec3 velocity_at(const Vec3& point) const {
    return velocity.linear + cross(velocity.angular, point);
  }

  void push(const Vec3& point, const Vec3& with, const Scalar& added_mass) const {
    force = force + Spatial{with, cross(point, with)};
    added = added + SpatialMatrix::of(Inertia::of_point(added_mass, point));
  }
};

/// Hunt and Crossley's spring, whose damping grows with its depth, and Coulomb friction.
void touch_ground(const Touched& body, const Vec3& point, const Controls& controls) {
  const Vec3& up = body.pose.rotation.z;
  const Vec3 velocity = body.velocity_at(point);
  const Scalar rise = dot(up, velocity);
  const Vec3 slip = velocity - rise * up;
  const Scalar spring = controls.contact_stiffness * max(-(body.pose * point).z, 0);
  const Scalar load = spring * max(1 - rise * (1 / most_rebound), 0);
  // Most points bear no load, and a GPU divides a zero slowly.
  const Scalar drag = controls.ground_friction * load * (1 / sqrt(dot(slip, slip) + creep * creep));

  // The point resists along the ground with one damper, and into it with another.
  const Scalar along = controls.step * drag;
  const Scalar into =
      controls.step * (1 / most_rebound) * if_negative(rise - most_rebound, spring, 0);
  body.push(point, load * up - drag * slip, along);
  const Six normal = six_of({up, cross(point, up)});
  body.added = body.added + SpatialMatrix::symmetric([&](size_t i, size_t j) {
                 return (into - along) * normal[i] * normal[j];
               });
}

void pull(const Touched& body, const Scalar& stiffness, const Controls& controls) {
  const Vec3& point = controls.held_point;
  const Vec3 stretch =
      body.pose.rotation.transposed() * (controls.pull_target - body.pose.translation) - point;
  const Scalar damping = stiffness * (pull_lag + controls.step);
  body.push(point, stiffness * stretch - damping * body.velocity_at(point),
            controls.step * damping);
}

}  // namespace

BodyForces feel_surroundings(const Model& model, const RolloutForm& form, const Controls& controls,
                             const Vector& q, const Vector& v, BodyForces forces,
                             AddedInertia& added) {
  const std::vector<Transform> poses = body_poses(model, q);
  const std::vector<Spatial> velocities = body_velocities(model, q, v);
  forces.resize(poses.size());
  const auto body = [&](size_t i) {
    return Touched{poses[i], velocities[i], forces[i], added.on_bodies[i]};
  };
  for (const auto& [link, point] : form.contacts) {
    touch_ground(body(model.links[link].body), model.links[link].placement * Vec3::from(point),
                 controls);
  }
  for (size_t i = 1; form.can_be_pulled && i < poses.size(); ++i) {
    pull(body(i), controls.is_held[i] * controls.pull_stiffness, controls);
  }
  return forces;
}

}  // namespace kinescope::dynamics
